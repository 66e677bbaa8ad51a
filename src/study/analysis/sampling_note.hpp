#pragma once

#include <string>

#include "graph/timeline.hpp"

namespace fabricsim {

/// Says that only a sample ran, and how far the time of all replicas may lie from `step_time`.
std::string sampling_note(const Sampling& sampling, Seconds step_time);

}  // namespace fabricsim
