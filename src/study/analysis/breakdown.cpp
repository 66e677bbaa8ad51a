#include "study/analysis/breakdown.hpp"

#include <algorithm>
#include <array>

namespace fabricsim {
namespace {

class BreakdownWalk {
 public:
  BreakdownWalk(const TaskGraph& graph, const Timeline& timeline, TaskRange tasks, const std::vector<Part>& misplaced)
      : graph_(graph), timeline_(timeline), tasks_(tasks), misplaced_(misplaced) {}

  Breakdown run(const std::vector<TeamId>& stages) {
    if (tasks_.first == tasks_.end) {
      return {};
    }
    const auto last = std::max_element(timeline_.spans.begin() + timeline_.first_span[tasks_.first],
                                       timeline_.spans.begin() + timeline_.first_span[tasks_.end],
                                       [](const Span& a, const Span& b) { return a.end < b.end; });
    Seconds busy_until;
    if (!stages.empty()) {
      choose_class(stages);
      for (const SpanId id : own_compute()) {
        const Span& span = timeline_.spans[id];
        count_wait(span.cause, busy_until);
        count(id, graph_.work(span.task).part, span.end - span.start);
        busy_until = span.end;
      }
    }
    count_wait(static_cast<SpanId>(last - timeline_.spans.begin()), busy_until);

    Breakdown breakdown{.step_time = last->end, .rank = timeline_.classes[own_class_].first};
    for (const Part part : all_values<Part>()) {
      if (time_of(part) > last->end * 1e-12) {
        breakdown.parts.push_back({part, time_of(part)});
      }
    }
    return breakdown;
  }

 private:
  Seconds& time_of(Part part) { return times_[static_cast<std::size_t>(part)]; }

  /// Compute that counts as itself keeps only the share of its time that it would need with the GPU to itself;
  /// in a pipeline's stage, with a healthy one.
  void count(SpanId id, Part part, Seconds time) {
    const Span& span = timeline_.spans[id];
    const Work& work = graph_.work(span.task);
    if (const auto* compute = std::get_if<Compute>(&work.action); compute != nullptr && part == work.part) {
      const RankClass& gpu = timeline_.classes[timeline_.lane_of(graph_, id).classes[0]];
      const Seconds alone = compute->by_gpu_kind[gpu.gpu_kind] / gpu.speed;
      const Seconds lost = span.end - span.start - alone;
      if (constexpr double rounding = 1e-12; lost > span.end * rounding) {
        const Seconds counted = lost * (time / (span.end - span.start));
        time_of(Part::overlapped_communication) += counted;
        time -= counted;
      }
      if (!in_own_stage_.empty()) {
        time_of(Part::stragglers) += time * (1 - gpu.speed);
        time *= gpu.speed;
      }
    }
    time_of(part) += time;
  }

  template <class Visit>
  void for_each_compute(Visit visit) const {
    for (TaskId task = tasks_.first; task < tasks_.end; ++task) {
      if (std::holds_alternative<Compute>(graph_.work(task).action)) {
        SpanId span = timeline_.first_span[task];
        for (const Lane& lane : timeline_.lanes[graph_.work_id(task)]) {
          visit(span++, lane.classes[0]);
        }
      }
    }
  }

  void choose_class(const std::vector<TeamId>& stages) {
    std::vector<Seconds> busy(timeline_.classes.size());
    for_each_compute(
        [&](SpanId span, ClassId one) { busy[one] += timeline_.spans[span].end - timeline_.spans[span].start; });
    const Seconds nearly_longest = *std::max_element(busy.begin(), busy.end()) * (1 - 1e-9);
    own_class_ = static_cast<ClassId>(
        std::find_if(busy.begin(), busy.end(), [&](Seconds time) { return time >= nearly_longest; }) - busy.begin());

    const Rank own_rank = timeline_.classes[own_class_].first;
    for (const TeamId stage : stages) {
      std::vector<Rank> ranks = graph_.teams()[stage].ranks;
      if (std::find(ranks.begin(), ranks.end(), own_rank) != ranks.end()) {
        std::sort(ranks.begin(), ranks.end());
        for (const RankClass& one : timeline_.classes) {
          in_own_stage_.push_back(std::binary_search(ranks.begin(), ranks.end(), one.first));
        }
        return;
      }
    }
  }

  std::vector<SpanId> own_compute() const {
    std::vector<SpanId> spans;
    for_each_compute([&](SpanId span, ClassId one) {
      if (one == own_class_) {
        spans.push_back(span);
      }
    });
    const auto earlier = [&](SpanId a, SpanId b) {
      return std::pair(timeline_.spans[a].start, timeline_.spans[a].end) <
             std::pair(timeline_.spans[b].start, timeline_.spans[b].end);
    };
    if (!std::is_sorted(spans.begin(), spans.end(), earlier)) {
      std::stable_sort(spans.begin(), spans.end(), earlier);
    }
    return spans;
  }

  /// Each span starts as its cause ends, so the chain of causes covers the wait back to `since` with no gap.
  void count_wait(SpanId id, Seconds since) {
    while (id != no_span && timeline_.spans[id].end > since) {
      const Span& span = timeline_.spans[id];
      count(id, part_waited_for(id), span.end - std::max(span.start, since));
      id = span.cause;
    }
  }

  Part part_waited_for(SpanId span) const {
    const Work& work = graph_.work(timeline_.spans[span].task);
    // What ends the step on another stage is no bubble: every stage has the same to do.
    if (in_own_stage_.empty() || work.part == Part::data_communication || work.part == Part::optimizer ||
        work.part == Part::offload || std::ranges::count(misplaced_, work.part) > 0) {
      return work.part;
    }
    const std::vector<ClassId>& classes = timeline_.lane_of(graph_, span).classes;
    if (std::none_of(classes.begin(), classes.end(), [&](ClassId one) { return in_own_stage_[one]; })) {
      return Part::pipeline_bubble;
    }
    return std::holds_alternative<Compute>(work.action) ? Part::stragglers : work.part;
  }

  const TaskGraph& graph_;
  const Timeline& timeline_;
  TaskRange tasks_;
  const std::vector<Part>& misplaced_;
  ClassId own_class_ = 0;
  std::vector<bool> in_own_stage_;  ///< of each class
  std::array<Seconds, names_of(Part{}).size()> times_;
};

}  // namespace

Breakdown breakdown_of(const TaskGraph& graph, const Timeline& timeline, TaskRange tasks,
                       const std::vector<TeamId>& stages, const std::vector<Part>& misplaced) {
  return BreakdownWalk(graph, timeline, tasks, misplaced).run(stages);
}

std::string label_of(Part part) {
  std::string label(name_of(part));
  std::replace(label.begin(), label.end(), '_', ' ');
  return label;
}

}  // namespace fabricsim
