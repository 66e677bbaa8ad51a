#include "engine/sampling/paces.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "collective/traffic_planner.hpp"

namespace fabricsim {
namespace {

class LoneRates {
 public:
  explicit LoneRates(const Fabric& fabric) : fabric_(fabric), links_(fabric.link_count()) {}

  /// For each of the group's patterns.
  const std::vector<Bandwidth>& of(const PlacedGroup& group, const GroupShape& shape) {
    rates_.assign(shape.patterns.size(), Bandwidth(std::numeric_limits<double>::infinity()));
    std::int32_t pattern = -1;
    for (const GroupLoad& load : group.loads) {
      visit_ += std::exchange(pattern, load.pattern) != load.pattern ? 1 : 0;
      LinkSum& link = links_[load.link];
      if (link.visit == 0) {
        link.capacity = fabric_.capacity(load.link);
      }
      link.weight = load.weight + (std::exchange(link.visit, visit_) == visit_ ? link.weight : 0);
      rates_[pattern] = std::min(rates_[pattern], link.capacity / link.weight);
    }
    return rates_;
  }

 private:
  struct LinkSum {
    Bandwidth capacity;
    double weight = 0;
    Count visit = 0;
  };

  const Fabric& fabric_;
  std::vector<LinkSum> links_;
  std::vector<Bandwidth> rates_;
  Count visit_ = 0;
};

}  // namespace

Paces::Paces(const Fabric& fabric, const GroupTraffic& traffic) {
  LoneRates lone_rates(fabric);
  std::vector<Digest> digests;
  for (const PlacedGroup& group : traffic.groups) {
    digests.push_back(scramble(group.shape));
    for (const Bandwidth rate : lone_rates.of(group, traffic.shapes[group.shape])) {
      digests.back() = scramble(digests.back() + bits_of(rate.value()));
    }
  }
  alike_ = partition_by(digests);
  for (const std::int32_t first : alike_.first) {
    const PlacedGroup& group = traffic.groups[first];
    const GroupShape& shape = traffic.shapes[group.shape];
    const std::vector<Bandwidth>& rates = lone_rates.of(group, shape);
    std::vector<Seconds>& times = times_.emplace_back();
    Digest& signature = signatures_.emplace_back(scramble(group.team));
    for (const Traffic& one : shape.traffic) {
      Seconds& time = times.emplace_back();
      for (const Phase& phase : one.phases) {
        time += phase_time(phase, rates[std::ranges::find(shape.patterns, phase.pattern) - shape.patterns.begin()]);
      }
      // As a float, so that rounding tells no groups apart.
      signature = scramble(signature + bits_of(static_cast<float>(time.value())));
    }
  }
}

}  // namespace fabricsim
