#pragma once

#include "collective/profile.hpp"

namespace fabricsim {

struct TimeRange {
  Seconds low;
  Seconds high;
};

/// Where other sites with this hardware would measure a collective. `bulk` is the part of its time that grows in
/// proportion to its size; the rest, latency and ramps, differs far more from site to site.
TimeRange collective_range(const Cluster& cluster, const Profile& group, Seconds time, Seconds bulk);

}  // namespace fabricsim
