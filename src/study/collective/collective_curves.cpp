#include "study/collective/collective_curves.hpp"

#include <cmath>

#include "collective/lone_timer.hpp"
#include "fabric/ranks.hpp"

namespace fabricsim {
namespace {

class CurveMaker {
 public:
  CurveMaker(const Fabric& fabric, Group group) : planner_(fabric), group_(group), timer_(planner_, group) {}

  void add_sample(CollectiveCurve& curve, const Collective& collective) {
    const Traffic traffic = planner_.traffic(group_, collective);
    const Bytes bus_bytes = collective.size * bus_factor(collective.operation, static_cast<int>(group_.size()));
    Seconds time;
    Seconds on_links;
    Seconds longest;
    for (const Phase& phase : traffic.phases) {
      const Bottleneck& tightest = timer_.bottleneck(phase.pattern);
      time += phase_time(phase, tightest.rate);
      on_links += phase.bytes / tightest.rate;
      if (phase.bytes / tightest.rate > longest) {
        longest = phase.bytes / tightest.rate;
        curve.tightest_link = tightest.link;
      }
    }
    if (on_links > Seconds{}) {
      curve.samples.push_back({collective.size, time, bus_bytes / time, traffic.protocol});
      curve.link_bound = std::max(curve.link_bound, bus_bytes / on_links);
    }
  }

 private:
  TrafficPlanner planner_;
  Group group_;
  LoneTimer timer_;
};

}  // namespace

std::vector<CollectiveCurve> collective_curves(const Fabric& fabric, std::vector<Rank> ranks, Collective collective,
                                               Bytes smallest, Bytes largest) {
  if (ranks.empty()) {
    ranks = placed_ranks(fabric);
  }
  const bool shows_tokens = carries_tokens(collective.algorithm);
  CurveMaker maker(fabric, ranks);
  std::vector<CollectiveCurve> curves;
  for (const Algorithm algorithm : all_values<Algorithm>()) {
    if (algorithm == Algorithm::automatic || (carries_tokens(algorithm) && !shows_tokens)) {
      continue;
    }
    CollectiveCurve curve{algorithm};
    collective.algorithm = algorithm;
    try {
      for (collective.size = Bytes(std::exp2(std::ilogb(smallest.value()))); collective.size < 2 * largest;
           collective.size *= 2) {
        maker.add_sample(curve, collective);
      }
    } catch (const InputError&) {
      continue;  // the hardware or the operation lacks this algorithm
    }
    if (!curve.samples.empty()) {
      curves.push_back(std::move(curve));
    }
  }
  return curves;
}

}  // namespace fabricsim
