#pragma once

#include <algorithm>
#include <cmath>

#include "fuzz.hpp"
#include "input/launch/launched_job.hpp"

namespace fabricsim {

inline void check_promises(const launch::LaunchedJob& job) {
  constexpr int layers = 61;
  require(!job.families.empty() && job.keys.find("training") != nullptr);
  require(job.gpus.value_or(1) > 0 && job.shard_groups > 0);
  require(!job.step_time || (*job.step_time > Seconds(0) && std::isfinite(job.step_time->value())));
  if (job.stage_layers) {
    require(std::ranges::all_of(job.stage_layers(layers), [](int count) { return count >= 0; }));
  }
  if (job.recomputed_layers) {
    require(job.recomputed_layers(layers) >= 0);
  }
}

}  // namespace fabricsim
