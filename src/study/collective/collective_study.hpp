#pragma once

#include <optional>
#include <vector>

#include "engine/engine.hpp"

namespace fabricsim {

/// One collective, run alone.
struct TimedCollective {
  Bytes size;
  Seconds time;
  Traffic traffic;
  Bandwidth algorithm_bandwidth;
  Bandwidth bus_bandwidth;
  std::optional<LinkId> full_link;  ///< none where latency or the kernel takes most of the time
  bool is_latency_bound = false;
};

struct CollectiveRun {
  Operation operation = Operation::all_reduce;
  int ranks = 0;
  int nodes = 0;
  std::vector<TimedCollective> results;
};

/// Runs `collective` at each size on `ranks`, or with none given on all of the fabric's.
CollectiveRun run_collective(const Fabric& fabric, std::vector<Rank> ranks, Collective collective,
                             const std::vector<Bytes>& sizes, Folding folding = Folding::folded,
                             const Progress& progress = {});

}  // namespace fabricsim
