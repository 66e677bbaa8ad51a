#pragma once

#include <vector>

#include "collective/traffic.hpp"

namespace fabricsim {

/// One algorithm's bus bandwidth over a range of sizes, with the fabric to itself.
struct CollectiveCurve {
  struct Sample {
    Bytes size;
    Seconds time;
    Bandwidth bus_bandwidth;
    Protocol protocol = Protocol::simple;
  };

  Algorithm algorithm = Algorithm::ring;
  std::vector<Sample> samples;
  Bandwidth link_bound;  ///< with no latency and no limit but the links'
  LinkId tightest_link = 0;
};

/// For every algorithm that can run the operation on these ranks (with none given, all), at each doubling of the size
/// from `smallest` until past `largest`.
std::vector<CollectiveCurve> collective_curves(const Fabric& fabric, std::vector<Rank> ranks, Collective collective,
                                               Bytes smallest, Bytes largest);

}  // namespace fabricsim
