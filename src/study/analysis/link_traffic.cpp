#include "study/analysis/link_traffic.hpp"

#include <algorithm>
#include <map>

#include "engine/folding/link_bytes.hpp"
#include "study/analysis/carried_bytes.hpp"

namespace fabricsim {
namespace {

/// `changes` add to the rate that is asked of the link.
std::vector<LinkRate> carried_rates(std::vector<LinkRate> changes, Bandwidth capacity, Seconds resolution) {
  std::ranges::sort(changes, {}, &LinkRate::time);
  const Bandwidth rounding = capacity * 1e-9;
  std::vector<LinkRate> rates;
  Seconds since;
  Seconds now;
  Bandwidth asked;
  Bytes waiting;
  for (const LinkRate& change : changes) {
    waiting += (asked > rounding ? asked : Bandwidth{}) * (change.time - now);
    now = change.time;
    asked += change.rate;
    if (now > since && (now - since >= resolution || &change == &changes.back())) {
      const Bandwidth rate = std::min(capacity, waiting / (now - since));
      waiting = rate < capacity ? Bytes{} : waiting - rate * (now - since);
      rates.push_back({since, rate});
      since = now;
    }
  }
  rates.push_back({since, Bandwidth{}});
  return rates;
}

}  // namespace

LinkTraffic::LinkTraffic(const Fabric& fabric, const TaskGraph& graph, const Timeline& timeline)
    : fabric_(fabric),
      graph_(graph),
      timeline_(timeline),
      traffic_(place_traffic(fabric, graph, true)),
      held_(link_bytes(fabric, graph, traffic_)),
      carried_(carried_bytes(fabric, graph)) {}

double LinkTraffic::load(LinkId link) const {
  return held_[link] > Bytes{} ? held_[link] / (fabric_.capacity(link) * timeline_.end) : 0;
}

std::vector<LinkId> LinkTraffic::busiest_of_each_kind() const {
  std::map<LinkKind, LinkId> by_kind;
  for (LinkId link = 0; link < fabric_.link_count(); ++link) {
    if (held_[link] > Bytes{}) {
      LinkId& busiest = by_kind.try_emplace(fabric_.healthy_link(link).kind, link).first->second;
      busiest = load(link) > load(busiest) * (1 + 1e-9) ? link : busiest;
    }
  }
  std::vector<LinkId> links;
  links.reserve(by_kind.size());
  for (const auto& [kind, link] : by_kind) {
    links.push_back(link);
  }
  return links;
}

std::vector<std::vector<Bytes>> LinkTraffic::task_bytes(LinkId link) const {
  std::vector<std::vector<Bytes>> bytes(graph_.works().size());
  std::vector<std::size_t> groups_seen(graph_.teams().size());
  for (const PlacedGroup& group : traffic_.groups) {
    const int lane = timeline_.group_lanes[group.team][groups_seen[group.team]++];
    const GroupShape& shape = traffic_.shapes[group.shape];
    for (const GroupLoad& load : group.loads) {
      for (std::size_t index = 0; load.link == link && index < shape.traffic.size(); ++index) {
        const WorkId work = traffic_.collectives[group.team][index];
        bytes[work].resize(timeline_.lanes[work].size());
        bytes[work][lane] += load.weight * bytes_in_pattern(shape.traffic[index], shape.patterns[load.pattern]);
      }
    }
  }
  return bytes;
}

std::vector<LinkRate> LinkTraffic::rate_over_time(LinkId link, Seconds resolution) const {
  const std::vector<std::vector<Bytes>> bytes = task_bytes(link);
  // The engine's weights also count the gaps in which traffic holds a link and sends nothing.
  const double sending = held_[link] > Bytes{} ? carried_[link] / held_[link] : 0;
  std::vector<LinkRate> changes;
  for (TaskId task = 0; task < graph_.task_count(); ++task) {
    const std::vector<Bytes>& lanes = bytes[graph_.work_id(task)];
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
      if (const Span& span = timeline_.spans_of(task)[lane]; lanes[lane] > Bytes{} && span.end > span.start) {
        const Bandwidth rate = sending * lanes[lane] / (span.end - span.start);
        changes.push_back({span.start, rate});
        changes.push_back({span.end, -1 * rate});
      }
    }
  }
  return carried_rates(std::move(changes), fabric_.capacity(link), resolution);
}

}  // namespace fabricsim
