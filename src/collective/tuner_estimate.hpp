#pragma once

#include "collective/stage.hpp"

namespace fabricsim {

/// Whether NCCL's own model chooses for this group. Other vendors' libraries and the plugins of clouds bring tables
/// that were measured on their hardware, so they are taken to choose the fastest.
bool follows_tuner_model(const Profile& group);

/// The time that NCCL's tuner expects; none for an algorithm that it does not weigh.
std::optional<Seconds> tuner_estimate(Algorithm algorithm, const Request& request);

}  // namespace fabricsim
