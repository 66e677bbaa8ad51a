#pragma once

#include <vector>

#include "workload/trace/trace.hpp"

namespace fabricsim {

/// A node of one rank, or the nodes of several that are one collective.
struct TraceStep {
  const TraceNode* node = nullptr;
  Rank rank = 0;  ///< whose node that is
  int team = 0;   ///< in `TraceSteps::teams`
  Bytes size;     ///< the largest that any of its ranks gives
  std::vector<std::int32_t> after;
};

struct TraceSteps {
  std::vector<std::vector<Rank>> teams;  ///< a send's is its sender, then its receiver
  std::vector<TraceStep> steps;
  std::vector<std::int32_t> order;  ///< each step after those that it waits for
};

/// Joins the ranks' programs: a group's nth collectives are one, and a pair's nth receive of a tag ends with its nth
/// send. Throws an InputError that names a missing rank, an unmatched node or a deadlock. The steps point into `trace`.
TraceSteps match_ranks(const Trace& trace);

}  // namespace fabricsim
