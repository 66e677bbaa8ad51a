#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "core/enum_names.hpp"
#include "core/quantity.hpp"
#include "fabric/link.hpp"

namespace fabricsim {

/// In the order of Chakra's `CollectiveCommType`.
enum class TraceCollective {
  all_reduce,
  reduce,
  all_gather,
  gather,
  scatter,
  broadcast,
  all_to_all,
  reduce_scatter,
  reduce_scatter_block,
  barrier
};
constexpr auto names_of(TraceCollective /*tag*/) {
  return std::array{"all-reduce", "reduce",         "all-gather",           "gather", "scatter", "broadcast",
                    "all-to-all", "reduce-scatter", "reduce-scatter-block", "barrier"};
}

/// One operation of one rank.
struct TraceNode {
  enum class Kind { marker, host, compute, load, store, collective, send, receive, transfer_without_peer };

  Kind kind = Kind::marker;
  TraceCollective collective = TraceCollective::all_reduce;
  std::uint64_t id = 0;
  std::string name;
  Seconds duration;
  Flops flops;
  Bytes size;         ///< for a collective, what this rank puts in
  std::string group;  ///< empty for all ranks
  Rank peer = 0;
  std::int64_t tag = 0;
  std::vector<std::int32_t> after;  ///< places in the rank's list, all before its own
};

/// The members of process groups, by name. No members stands for all ranks.
using ProcessGroups = std::map<std::string, std::vector<Rank>>;

struct RankTrace {
  std::vector<TraceNode> nodes;  ///< in the order in which the rank issues them
  ProcessGroups groups;
};

/// What each rank of a job did in a step.
struct Trace {
  std::vector<RankTrace> ranks;
  ProcessGroups groups;  ///< hold for every rank, over its own
};

/// `node 12 ('all_reduce')`, for messages.
inline std::string described(const TraceNode& node) {
  return "node " + std::to_string(node.id) + (node.name.empty() ? "" : " (" + in_quotes(node.name) + ")");
}

}  // namespace fabricsim
