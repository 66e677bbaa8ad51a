#pragma once

#include <vector>

#include "workload/serving/scheduler/batcher.hpp"

namespace fabricsim::server {

/// Steps of one kind, summed.
struct StepSum {
  double steps = 0;
  StepShape shapes;

  void add(const StepShape& shape, double times) {
    steps += times;
    for (const auto figure : shape_figures) {
      shapes.*figure += times * shape.*figure;
    }
  }
  StepShape mean() const {
    StepShape shape;
    for (const auto figure : shape_figures) {
      shape.*figure = shapes.*figure / steps;
    }
    return shape;
  }
};

/// What replicas of one kind did while they were measured.
struct Tally {
  StepSum decode;   ///< each step once for each of its requests
  StepSum prefill;  ///< those with any prompt
  Seconds busy;
  Seconds prefilling;
  Seconds running;                    ///< times the requests that run
  std::array<Seconds, 4> obstructed;  ///< by Obstacle
  Bytes peak_cache;
  Count peak_batch = 0;  ///< of one attention rank
};

/// Steps in a row with the same requests.
struct LoggedRun {
  int replica = 0;
  Seconds start;
  Seconds end;
  Count steps = 0;
  Count decodes = 0;
  Count prompt_tokens = 0;
  Count running = 0;
  Count waiting = 0;
  Bytes cache;  ///< at its end, on the fullest rank
};

}  // namespace fabricsim::server
