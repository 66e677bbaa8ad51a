#pragma once

#include <functional>

#include "collective/profile.hpp"

namespace fabricsim {

/// Adds to each phase that crosses between sites the light's time on the way, and the limit that follows from it: a GPU
/// sends what its buffers hold, and then waits a round trip to hear that there is room again.
/// `long_load` is the sum of a pattern's weights on the long links.
void add_distance(Traffic& traffic, const Profile& group, const Collective& collective,
                  const std::function<double(Pattern)>& long_load);

}  // namespace fabricsim
