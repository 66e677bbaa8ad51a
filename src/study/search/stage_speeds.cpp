#include "study/search/stage_speeds.hpp"

#include <algorithm>

#include "fabric/ranks.hpp"
#include "workload/hardware.hpp"

namespace fabricsim {

StageSpeeds::StageSpeeds(const Cluster& cluster, const LayoutSpace& space)
    : has_searched_order_(!space.options().fixed.contains(LayoutKey::order)) {
  const auto is_slow = [](const DegradedPart& part) { return part.slows_gpus() && !part.fails_gpus(); };
  if (std::ranges::none_of(cluster.degraded, is_slow)) {
    return;
  }
  const Fabric fabric(cluster);
  const trainer::Hardware hardware(fabric, working_ranks(fabric));
  for (int place = 0; place < hardware.size(); ++place) {
    speeds_.push_back(fabric.speed(hardware.rank(place)));
  }
  takes_first_gpus_ = hardware.sites().size() == 1 && hardware.widest_domain() <= hardware.node_size();
  if (!takes_first_gpus_) {
    std::ranges::sort(speeds_, std::greater<>());
  }
}

StageSpeeds::Orders StageSpeeds::of(const Split& split) const {
  const int gpus = split.gpus();
  const int stages = split.pipeline;
  if (gpus > std::ssize(speeds_)) {
    return {};
  }
  if (!takes_first_gpus_ || !has_searched_order_) {
    const double least =
        takes_first_gpus_ ? *std::min_element(speeds_.begin(), speeds_.begin() + gpus) : speeds_[gpus - 1];
    Orders orders(stages, std::vector<double>(stages, 1));
    for (int stage = 0; stage < stages; ++stage) {
      orders[stage][stage] = least;
    }
    return orders;
  }
  Orders orders;
  for (const int run : {gpus / stages, split.width.tensor * split.width.context}) {  // of one stage's GPUs in a row
    std::vector<double>& least = orders.emplace_back(stages, 1);
    for (int first = 0, stage = 0; first < gpus; first += run, stage = (stage + 1) % stages) {
      least[stage] = std::min(least[stage], *std::min_element(speeds_.begin() + first, speeds_.begin() + first + run));
    }
  }
  return orders;
}

}  // namespace fabricsim
