#pragma once

#include <optional>
#include <span>
#include <vector>

#include "collective/profile.hpp"

namespace fabricsim {

/// The traffic of each algorithm and protocol that the request leaves open and NCCL would consider. Never empty:
/// throws an InputError that names what is missing.
std::vector<Traffic> candidate_traffic(const Profile& group, const Collective& collective);

/// The candidate that NCCL's model favours. None where that model has no say, and the fastest is taken.
std::optional<std::size_t> tuner_choice(const Profile& group, const Collective& collective,
                                        std::span<const Traffic> candidates);

}  // namespace fabricsim
