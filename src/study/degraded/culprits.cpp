#include "study/degraded/culprits.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "collective/traffic_planner.hpp"

namespace fabricsim {
namespace {

using PartField = std::optional<IndexList> DegradedPart::*;
const std::map<std::string, PartField>& part_fields() {
  static const std::map<std::string, PartField> fields{
      {"gpu", &DegradedPart::gpu}, {"node", &DegradedPart::node}, {"nvlink", &DegradedPart::nvlink},
      {"nic", &DegradedPart::nic}, {"leaf", &DegradedPart::leaf}, {"spine", &DegradedPart::spine}};
  return fields;
}

/// The time that the critical path spends in each lane of each work.
std::map<std::pair<WorkId, int>, Seconds> path_times(const Simulation& simulation, TaskRange tasks) {
  const Timeline& timeline = simulation.timeline;
  const auto first = timeline.spans.begin() + timeline.first_span[tasks.first];
  const auto end = timeline.spans.begin() + timeline.first_span[tasks.end];
  const auto last = std::ranges::max_element(first, end, {}, &Span::end);
  std::map<std::pair<WorkId, int>, Seconds> times;
  for (SpanId id = last == end ? no_span : static_cast<SpanId>(last - timeline.spans.begin()); id != no_span;) {
    const Span& span = timeline.spans[id];
    times[{simulation.graph.work_id(span.task), id - timeline.first_span[span.task]}] += span.end - span.start;
    id = span.cause;
  }
  return times;
}

/// Shares out the time that slow parts add to a path.
class Blame {
 public:
  Blame(const Fabric& fabric, const std::vector<Culprit>& parts)
      : fabric_(fabric), parts_(parts), planner_(fabric, Collisions::ignored), times_(parts.size()) {
    for (std::size_t place = 0; place < parts.size(); ++place) {
      places_[{parts[place].kind, parts[place].index}] = place;
    }
  }

  const std::vector<Seconds>& times() const { return times_; }

  void add_compute(Rank rank, Seconds time) {
    add("gpu", rank, time);
    add("node", fabric_.node_of(rank), time);
  }

  void add_collective(Group group, const Traffic& traffic, Seconds time) {
    if (traffic.phases.empty()) {
      return;
    }
    const auto lone_time = [&](const Phase& phase) {
      return phase_time(phase, planner_.bottleneck(group, phase.pattern).rate);
    };
    const LinkId link = planner_.bottleneck(group, std::ranges::max(traffic.phases, {}, lone_time).pattern).link;
    for (std::size_t place = 0; place < parts_.size(); ++place) {
      times_[place] += strains(parts_[place], link) ? (1 - parts_[place].speed) * time : Seconds();
    }
  }

 private:
  void add(const char* kind, int index, Seconds time) {
    if (const auto found = places_.find({kind, index}); found != places_.end()) {
      times_[found->second] += (1 - parts_[found->second].speed) * time;
    }
  }

  /// A failed NIC strains the others of its node. Switches are told apart only by their speeds.
  bool strains(const Culprit& part, LinkId link) const {
    const bool is_slowed = fabric_.capacity(link) < fabric_.healthy_link(link).capacity;
    if (part.kind == "leaf" || part.kind == "spine") {
      return fabric_.is_in_network(link) && is_slowed;
    }
    if (!fabric_.is_inside_node(link) || (part.kind != "nic" && part.kind != "nvlink")) {
      return false;
    }
    const int node = fabric_.node_of_link(link);
    const NodePlace& place = fabric_.place(node);
    if (part.kind == "nvlink") {
      return fabric_.node_of(part.index) == node &&
             std::ranges::count(fabric_.wiring(place.kind).nvlinks_of(part.index - place.first_rank),
                                link - place.first_link) > 0;
    }
    if (fabric_.node_of_nic(part.index) != node) {
      return false;
    }
    const Duplex ports = fabric_.nic_links({node, part.index - place.first_nic});
    return part.speed <= 0 || ports.out == link || ports.in == link;
  }

  const Fabric& fabric_;
  const std::vector<Culprit>& parts_;
  TrafficPlanner planner_;
  std::map<std::pair<std::string, int>, std::size_t> places_;
  std::vector<Seconds> times_;
};

/// One that ran, since a sample lends its lanes to those that did not.
Group group_of_lane(const Team& team, const Timeline& timeline, const std::vector<int>& lanes, int lane) {
  for (int group = 0; group < team.group_count(); ++group) {
    if (lanes[group] == lane &&
        std::ranges::any_of(team.group(group), [&](Rank rank) { return timeline.class_of[rank] >= 0; })) {
      return team.group(group);
    }
  }
  return team.group(0);
}

}  // namespace

std::vector<Culprit> degraded_parts_of(const Fabric& fabric) {
  const Cluster& cluster = fabric.cluster();
  std::vector<Culprit> parts;
  const bool draws_gpus =
      std::ranges::any_of(cluster.degraded, [](const DegradedPart& part) { return part.slows_gpus() && part.spread; });
  for (Rank rank = 0; draws_gpus && rank < fabric.rank_count(); ++rank) {
    parts.push_back({"gpu", rank, fabric.speed(rank)});
  }
  for (const DegradedPart& part : cluster.degraded) {
    for (const auto& [kind, field] : part_fields()) {
      if (const std::optional<IndexList>& named = part.*field; named && !(draws_gpus && part.slows_gpus())) {
        for (const int index : named->indices) {
          parts.push_back({kind, index, part.speed_of(index, cluster.speed_seed())});
        }
      }
    }
  }
  std::erase_if(parts, [](const Culprit& one) { return one.speed >= 1; });
  return parts;
}

std::vector<Culprit> worst_culprits(const Fabric& fabric, const Simulation& simulation, const JobResult& job,
                                    const std::vector<Culprit>& parts) {
  constexpr std::size_t most_named = 3;
  constexpr double worth_naming = 0.1;  // of what the worst adds
  const Timeline& timeline = simulation.timeline;
  Blame blame(fabric, parts);
  for (const auto& [where, time] : path_times(simulation, job.graph_tasks)) {
    const Work& work = simulation.graph.works()[where.first];
    const Lane& lane = timeline.lanes[where.first][where.second];
    if (std::holds_alternative<Compute>(work.action)) {
      blame.add_compute(timeline.classes[lane.classes.front()].first, time);
    } else if (std::holds_alternative<Collective>(work.action)) {
      const Team& team = simulation.graph.teams()[work.team];
      blame.add_collective(group_of_lane(team, timeline, timeline.group_lanes[work.team], where.second), lane.traffic,
                           time);
    }
  }
  const std::vector<Seconds>& times = blame.times();
  std::vector<std::size_t> order(parts.size());
  std::iota(order.begin(), order.end(), 0);
  // Where the path meets none of them, they act by crowding its links, and the slowest are the likeliest.
  std::ranges::stable_sort(order, std::greater<>(),
                           [&](std::size_t place) { return std::pair(times[place], -parts[place].speed); });
  std::vector<Culprit> worst;
  for (const std::size_t place : order) {
    if (worst.size() < most_named && times[place] >= worth_naming * times[order.front()]) {
      worst.push_back(parts[place]);
    }
  }
  return worst;
}

DegradedPart degraded_part(const Culprit& culprit) {
  DegradedPart part{.speed = culprit.speed};
  part.*part_fields().at(culprit.kind) = IndexList{{culprit.index}};
  return part;
}

}  // namespace fabricsim
