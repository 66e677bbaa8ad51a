#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/engine.hpp"
#include "study/collective/collective_range.hpp"
#include "workload/msccl/msccl_program.hpp"

namespace fabricsim {

/// Another way to run the same collective.
struct Alternative {
  Algorithm algorithm = Algorithm::ring;
  Protocol protocol = Protocol::simple;
  Seconds time;
};

/// One collective, run alone.
struct TimedCollective {
  Bytes size;
  Seconds time;
  TimeRange range;
  std::optional<Seconds> without_collisions;  ///< where hashed flows meet on a cable, if they were spread evenly
  Traffic traffic;
  Bandwidth algorithm_bandwidth;
  Bandwidth bus_bandwidth;
  std::optional<LinkId> full_link;  ///< none where latency or the kernel takes most of the time
  bool is_latency_bound = false;
  Alternative fastest;                ///< of what the library chose among; beside a user's algorithm, of `built_in`
  std::vector<Alternative> built_in;  ///< beside a user's algorithm: `auto`, then each that can run, at its best
};

struct CollectiveRun {
  Operation operation = Operation::all_reduce;
  int ranks = 0;
  int nodes = 0;
  int islands = 0;
  std::optional<std::string> own_algorithm;  ///< its name, where a user's file spelt it out
  std::vector<TimedCollective> results;
  std::vector<std::string> cautions;
};

/// Runs `collective` at each size on `ranks`, or with none given on all of the fabric's.
CollectiveRun run_collective(const Fabric& fabric, std::vector<Rank> ranks, Collective collective,
                             const std::vector<Bytes>& sizes, Folding folding = Folding::folded,
                             const Progress& progress = {});

/// Checks a user's algorithm, runs it on as many `ranks` as it has GPUs, and times the built-in ones beside it.
CollectiveRun run_own_algorithm(const Fabric& fabric, const std::vector<Rank>& ranks, const msccl::Program& program,
                                const std::vector<Bytes>& sizes, Folding folding = Folding::folded,
                                const Progress& progress = {});

}  // namespace fabricsim
