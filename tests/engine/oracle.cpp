#include "engine/oracle.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <set>

namespace fabricsim {
namespace oracle {

constexpr double never = std::numeric_limits<double>::infinity();

/// Seconds that pass by themselves, or bytes that cross links.
struct Piece {
  double left = 0;
  double limit = 1;
  std::map<LinkId, double> weights;
};

/// One task on one rank or group.
struct Copy {
  TaskId task = 0;
  std::set<Rank> ranks;
  std::vector<Piece> pieces;
  const Compute* compute = nullptr;
  double sms = 0;
  double dram = 0;
  std::vector<std::size_t> after;
  double ready = never;
  double end = never;
  double rate = 0;

  bool is_under_way() const { return ready < never && end == never; }
};

Copy group_copy(TaskId task, const PlacedGroup& group, const GroupShape& shape, std::size_t collective) {
  Copy copy{task, {group.ranks.begin(), group.ranks.end()}};
  copy.sms = shape.traffic[collective].sms;
  copy.dram = shape.dram[collective].value();
  for (const Phase& phase : shape.traffic[collective].phases) {
    Piece flow{phase.bytes.value(), phase.rate_limit.value_or(Bandwidth(never)).value()};
    for (const GroupLoad& load : group.loads) {
      if (shape.patterns[load.pattern] == phase.pattern) {
        flow.weights[load.link] += load.weight;
      }
    }
    flow.left = flow.weights.empty() && flow.limit == never ? 0 : flow.left;
    copy.pieces.insert(copy.pieces.end(), {{phase.latency.value()}, flow});
  }
  return copy;
}

void add_copies(const Fabric& fabric, const TaskGraph& graph, const GroupTraffic& traffic, TaskId task,
                std::vector<Copy>& copies) {
  const Work& work = graph.work(task);
  if (std::holds_alternative<Collective>(work.action)) {
    const std::vector<WorkId>& works = traffic.collectives[work.team];
    for (const PlacedGroup& group : traffic.groups) {
      if (group.team == work.team) {
        copies.push_back(group_copy(task, group, traffic.shapes[group.shape],
                                    std::ranges::find(works, graph.work_id(task)) - works.begin()));
      }
    }
    return;
  }
  for (const Rank rank : graph.teams()[work.team].ranks) {
    const auto* compute = std::get_if<Compute>(&work.action);
    const Seconds time =
        compute != nullptr ? compute->by_gpu_kind[fabric.gpu_kind(rank)] : std::get<Delay>(work.action).time;
    copies.push_back({task, {rank}, {{time.value()}}, compute});
  }
}

void find_dependencies(const TaskGraph& graph, std::vector<Copy>& copies) {
  for (Copy& copy : copies) {
    for (std::size_t other = 0; copies[other].task < copy.task; ++other) {
      const auto is_shared = [&](Rank rank) { return copy.ranks.contains(rank); };
      if (std::ranges::count(graph.after(copy.task), copies[other].task) > 0 &&
          (graph.waits_for_all_ranks(copy.task) || std::ranges::any_of(copies[other].ranks, is_shared))) {
        copy.after.push_back(other);
      }
    }
  }
}

/// A copy waits only for earlier ones, so one pass does all that takes no time.
void start_and_end(std::vector<Copy>& copies, double now) {
  for (Copy& copy : copies) {
    if (copy.ready == never &&
        std::ranges::all_of(copy.after, [&](std::size_t one) { return copies[one].end < never; })) {
      copy.ready = now;
    }
    while (copy.is_under_way() && !copy.pieces.empty() && copy.pieces.front().left <= 0) {
      copy.pieces.erase(copy.pieces.begin());
    }
    copy.end = copy.is_under_way() && copy.pieces.empty() ? now : copy.end;
  }
}

/// Each GPU runs the task that has waited longest, on what the collectives leave it: a quarter at least.
void share_gpus(const Fabric& fabric, std::vector<Copy>& copies) {
  std::map<Rank, Copy*> running;
  std::map<Rank, double> sms;
  std::map<Rank, double> dram;
  for (Copy& copy : copies) {
    for (const Rank rank : copy.is_under_way() ? copy.ranks : std::set<Rank>()) {
      sms[rank] += copy.sms;
      dram[rank] += copy.dram;
      if (copy.compute != nullptr && (!running.contains(rank) || copy.ready < running[rank]->ready)) {
        running[rank] = &copy;
      }
    }
  }
  for (const auto& [rank, copy] : running) {
    const Gpu& gpu = fabric.gpu_kinds()[fabric.gpu_kind(rank)];
    const double stretch = (1 - copy->compute->memory_bound) / std::max(0.25, 1 - sms[rank] / gpu.sms) +
                           copy->compute->memory_bound / std::max(0.25, 1 - dram[rank] / gpu.memory.bandwidth.value());
    copy->rate = fabric.speed(rank) / (copy->compute->is_measured ? 1 : stretch);
  }
}

/// All rates rise together, and a flow's stops at its limit or when one of its links is full.
void share_links(const Fabric& fabric, std::vector<Copy*> rising) {
  std::map<LinkId, double> used;
  while (!rising.empty()) {
    std::map<LinkId, double> weights;
    for (const Copy* copy : rising) {
      for (const auto& [link, weight] : copy->pieces.front().weights) {
        weights[link] += weight;
      }
    }
    for (Copy* copy : rising) {
      copy->rate = copy->pieces.front().limit;
      for (const auto& [link, weight] : copy->pieces.front().weights) {
        copy->rate = std::min(copy->rate, (fabric.capacity(link).value() - used[link]) / weights[link]);
      }
    }
    const double level = std::ranges::min(rising, {}, &Copy::rate)->rate * (1 + 1e-14);
    for (const Copy* copy : rising) {
      for (const auto& [link, weight] : copy->pieces.front().weights) {
        used[link] += copy->rate <= level ? weight * copy->rate : 0;
      }
    }
    std::erase_if(rising, [&](const Copy* copy) { return copy->rate <= level; });
  }
}

/// Returns the time that passed until some piece was done.
double step(const Fabric& fabric, std::vector<Copy>& copies, double now) {
  std::vector<Copy*> flows;
  for (Copy& copy : copies) {
    copy.rate = 0;
    if (copy.is_under_way() && copy.compute == nullptr) {
      flows.push_back(&copy);
    }
  }
  share_gpus(fabric, copies);
  share_links(fabric, flows);
  double time = never;
  for (const Copy& copy : copies) {
    time = copy.rate > 0 ? std::min(time, copy.pieces.front().left / copy.rate) : time;
  }
  for (Copy& copy : copies) {
    if (copy.rate > 0) {
      double& left = copy.pieces.front().left;
      left = left / copy.rate <= time + 1e-13 * (now + time) ? 0 : left - copy.rate * time;
    }
  }
  return time;
}

}  // namespace oracle

std::vector<double> oracle_task_ends(const Fabric& fabric, const TaskGraph& graph, const GroupTraffic& traffic) {
  std::vector<oracle::Copy> copies;
  for (TaskId task = 0; task < graph.task_count(); ++task) {
    oracle::add_copies(fabric, graph, traffic, task, copies);
  }
  oracle::find_dependencies(graph, copies);
  for (double now = 0; now < oracle::never;) {
    oracle::start_and_end(copies, now);
    now += oracle::step(fabric, copies, now);
  }
  std::vector<double> ends;
  for (const oracle::Copy& copy : copies) {
    if (std::ssize(ends) == Count{2} * copy.task) {
      ends.insert(ends.end(), {copy.end, copy.end});
    }
    ends.end()[-2] = std::min(ends.end()[-2], copy.end);
    ends.back() = std::max(ends.back(), copy.end);
  }
  return ends;
}

}  // namespace fabricsim
