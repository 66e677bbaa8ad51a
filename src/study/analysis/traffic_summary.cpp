#include "study/analysis/traffic_summary.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "study/analysis/carried_bytes.hpp"

namespace fabricsim {
namespace {

struct WorkTotal {
  Count calls = 0;
  Seconds time;  ///< on its slowest lane, call by call
  const Traffic* traffic = nullptr;
};

std::vector<WorkTotal> collective_totals(const TaskGraph& graph, const Timeline& timeline, TaskRange tasks) {
  std::vector<WorkTotal> totals(graph.works().size());
  for (TaskId task = tasks.first; task < tasks.end; ++task) {
    if (std::holds_alternative<Collective>(graph.work(task).action)) {
      const std::span<const Span> spans = timeline.spans_of(task);
      const auto slowest = std::max_element(
          spans.begin(), spans.end(), [](const Span& a, const Span& b) { return a.end - a.start < b.end - b.start; });
      WorkTotal& total = totals[graph.work_id(task)];
      ++total.calls;
      total.time += slowest->end - slowest->start;
      total.traffic = &timeline.lanes[graph.work_id(task)][slowest - spans.begin()].traffic;
    }
  }
  return totals;
}

}  // namespace

std::vector<CollectiveUse> collectives_used(const TaskGraph& graph, const Timeline& timeline, TaskRange tasks) {
  using Kind = std::tuple<Part, Operation, int>;
  struct TeamUse {
    CollectiveUse use;
    Bytes bus_bytes;
    Seconds longest_work;
  };
  std::map<Kind, std::map<TeamId, TeamUse>> kinds;
  const std::vector<WorkTotal> totals = collective_totals(graph, timeline, tasks);
  for (std::size_t index = 0; index < totals.size(); ++index) {
    const WorkTotal& total = totals[index];
    if (total.time == Seconds{}) {
      continue;
    }
    const Work& work = graph.works()[index];
    const auto& collective = std::get<Collective>(work.action);
    const int ranks = graph.teams()[work.team].group_size;
    TeamUse& team = kinds[{work.part, collective.operation, ranks}][work.team];
    if (total.time > team.longest_work) {
      team.longest_work = total.time;
      team.use = {work.part,
                  collective.operation,
                  ranks,
                  collective.size,
                  total.traffic->algorithm,
                  total.traffic->protocol,
                  team.use.calls,
                  team.use.time};
    }
    team.use.calls += total.calls;
    team.use.time += total.time;
    team.bus_bytes += collective.size * (static_cast<double>(total.calls) * bus_factor(collective.operation, ranks));
    team.use.bus_bandwidth = team.bus_bytes / team.use.time;
  }
  std::vector<CollectiveUse> uses;
  for (const auto& [kind, teams] : kinds) {
    const auto shorter = [](const auto& a, const auto& b) { return a.second.use.time < b.second.use.time; };
    uses.push_back(std::max_element(teams.begin(), teams.end(), shorter)->second.use);
  }
  std::stable_sort(uses.begin(), uses.end(),
                   [](const CollectiveUse& a, const CollectiveUse& b) { return a.time > b.time; });
  return uses;
}

std::vector<BusyLink> busiest_links(const Fabric& fabric, const TaskGraph& graph, const Timeline& timeline) {
  std::map<std::string, std::pair<LinkId, double>> by_kind;
  for (const LinkUse& link : timeline.links) {
    if (link.bytes == Bytes{} || !fabric.can_fill(link.first)) {
      continue;
    }
    const double utilisation = link.bytes / (fabric.capacity(link.first) * timeline.end);
    if (auto& busiest = by_kind[fabric.link_kind(link.first)]; utilisation > busiest.second * (1 + 1e-9)) {
      busiest = {link.first, utilisation};
    }
  }
  std::vector<LinkId> ids;
  std::vector<BusyLink> links;
  for (const auto& [kind, busiest] : by_kind) {
    ids.push_back(busiest.first);
    links.push_back({kind, fabric.link_name(busiest.first), {}, busiest.second});
  }
  const std::vector<Bytes> carried = carried_bytes(fabric, graph, ids);
  for (std::size_t index = 0; index < links.size(); ++index) {
    links[index].bytes = carried[index];
  }
  std::stable_sort(links.begin(), links.end(),
                   [](const BusyLink& a, const BusyLink& b) { return a.utilisation > b.utilisation; });
  return links;
}

}  // namespace fabricsim
