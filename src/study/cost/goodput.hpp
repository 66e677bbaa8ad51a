#pragma once

#include "scenario/operations.hpp"

namespace fabricsim {

/// Where the time of a long run goes. The four shares sum to 1.
struct Goodput {
  double useful = 1;
  double checkpointing = 0;
  double redone = 0;  ///< work since the last checkpoint, lost to an interruption
  double restarting = 0;
  Seconds between_failures;
  Seconds checkpoint_time;
  Seconds checkpoint_interval;
};

/// Interruptions come at random, also during checkpoints and restarts (Daly 2006, "A higher order estimate of the
/// optimum checkpoint interval for restart dumps").
Goodput goodput_of(const Failures& failures, const Checkpoints& checkpoints, Count gpus, Count parameters);

}  // namespace fabricsim
