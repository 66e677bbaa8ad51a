#pragma once

#include <string>
#include <vector>

#include "fabric/fabric.hpp"

namespace fabricsim {

/// A sentence for each taper or cap that a cluster of this size or kind escapes. They are no error, since a sweep over
/// nodes or GPUs passes through such clusters.
std::vector<std::string> cluster_cautions(const Fabric& fabric);

}  // namespace fabricsim
