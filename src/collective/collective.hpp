#pragma once

#include <compare>
#include <optional>

#include "core/enum_names.hpp"
#include "core/quantity.hpp"

namespace fabricsim {

enum class Operation {
  all_reduce,
  all_gather,
  reduce_scatter,
  all_to_all,
  broadcast,  ///< from the group's first rank
  reduce,     ///< to the group's first rank
  send_recv,  ///< every rank to the next, at once
  send,       ///< from the first of two ranks to the second
  to_host,    ///< every rank to its own host's memory
  from_host
};
constexpr auto names_of(Operation /*tag*/) {
  return std::array{"all-reduce", "all-gather", "reduce-scatter", "all-to-all", "broadcast",
                    "reduce",     "send-recv",  "send",           "to-host",    "from-host"};
}

constexpr bool is_host_copy(Operation operation) {
  return operation == Operation::to_host || operation == Operation::from_host;
}

enum class Algorithm {
  automatic,
  ring,
  tree,
  nvls,
  nvls_tree,
  collnet,
  pat,
  halving_doubling,
  hierarchical,
  direct,
  high_throughput,
  low_latency,
  cross_site
};
constexpr auto names_of(Algorithm /*tag*/) {
  return std::array{"auto",
                    "ring",
                    "tree",
                    "nvls",
                    "nvls-tree",
                    "collnet",
                    "pat",
                    "halving-doubling",
                    "hierarchical",
                    "direct",
                    "high-throughput",
                    "low-latency",
                    "cross-site"};
}

/// DeepEP's two, whose buffer is a copy of each token for each of its experts.
constexpr bool carries_tokens(Algorithm algorithm) {
  return algorithm == Algorithm::high_throughput || algorithm == Algorithm::low_latency;
}

enum class Protocol { ll, ll128, simple };
constexpr auto names_of(Protocol /*tag*/) { return std::array{"LL", "LL128", "Simple"}; }

inline constexpr int most_routed = 255;

/// Where an expert model's router sends a token. The defaults are DeepSeek-V3's, which DeepEP's figures are for.
struct TokenRouting {
  int experts = 8;
  int islands = 4;  ///< the most nodes or NVLink domains that hold them; 0 for any number

  auto operator<=>(const TokenRouting&) const = default;
};

/// What a collective meets inside a job, and never in a benchmark. None of it adds a byte to any link.
struct JobConditions {
  Seconds arrival_spread;   ///< the standard deviation of the moments at which its nodes reach it
  double kernel_speed = 1;  ///< what its channels keep of their rate, beside the GPU's compute
  double staged_share = 0;  ///< of the SMs, which that compute loses while the collective stages through host memory

  auto operator<=>(const JobConditions&) const = default;
};

/// What a program asks the collective library for.
struct Collective {
  Operation operation = Operation::all_reduce;
  Bytes size;  ///< as nccl-tests counts it: the whole buffer of one rank
  Algorithm algorithm = Algorithm::automatic;
  std::optional<Protocol> protocol;  ///< none: the tuner chooses
  /// A user's own factor on its latency and bytes across the network. No preset has one.
  double network_time = 1;
  /// Between sites: it stands for this share of a larger one that runs now and then, and pays as much of its latency.
  double latency_share = 1;
  JobConditions conditions;
  /// Of an all-to-all of tokens. With it, `automatic` takes DeepEP's high-throughput kernels wherever they can run.
  std::optional<TokenRouting> routing;
  bool is_step = false;  ///< a send by one thread block of a kernel that is already running

  auto operator<=>(const Collective&) const = default;
};

/// Bus bandwidth over algorithm bandwidth, as nccl-tests defines it.
double bus_factor(Operation operation, int ranks);

}  // namespace fabricsim
