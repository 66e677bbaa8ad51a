#include "study/collective/hashing_draws.hpp"

#include <algorithm>
#include <cmath>

namespace fabricsim {
namespace {

/// A site and a draw are independent, so their logarithms add as deviations do.
double joint_factor(double of_site, double of_draw) {
  return std::exp(std::hypot(std::log(of_site), std::log(std::max(of_draw, 1.0))));
}

}  // namespace

HashingDraws::HashingDraws(const Fabric& fabric, Group ranks) {
  if (!fabric.is_hashed()) {
    return;
  }
  even_.emplace(fabric, ranks, Collisions::ignored);
  if (Cluster cluster = fabric.cluster(); !cluster.seed && !cluster.luck) {
    for (const double luck : {0.1, 0.9}) {
      cluster.luck = luck;
      draws_.emplace_back(fabrics_.emplace_back(cluster), ranks, Collisions::counted);
    }
  }
}

void HashingDraws::account_for(TimedCollective& result) {
  if (!even_ || result.time <= Seconds{}) {
    return;
  }
  if (const Seconds even = even_->lone.time(result.traffic); even < result.time * (1 - 1e-6)) {
    result.without_collisions = even;
  }
  if (!draws_.empty()) {
    const Seconds time = result.time;
    result.range = {time / joint_factor(time / result.range.low, time / draws_.front().lone.time(result.traffic)),
                    time * joint_factor(result.range.high / time, draws_.back().lone.time(result.traffic) / time)};
  }
}

}  // namespace fabricsim
