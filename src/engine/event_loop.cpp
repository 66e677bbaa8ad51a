#include "engine/event_loop.hpp"

#include <cmath>
#include <queue>
#include <stdexcept>
#include <utility>

#include "engine/dependencies.hpp"
#include "engine/sharing/active_flows.hpp"
#include "engine/sharing/gpu_sharing.hpp"

namespace fabricsim {
namespace {

/// A timeline with a place for every span.
Timeline blank_timeline(const TaskGraph& graph, FoldedGraph& folded) {
  Timeline timeline{.classes = std::move(folded.classes),
                    .class_of = std::move(folded.class_of),
                    .lanes = std::move(folded.lanes),
                    .links = std::move(folded.links),
                    .group_lanes = std::move(folded.group_lanes)};
  Count spans = 0;
  for (WorkId work = 0; work < std::ssize(graph.works()); ++work) {
    spans += graph.runs_of(work) * std::ssize(timeline.lanes[work]);
  }
  timeline.spans.reserve(spans);
  timeline.first_span.reserve(graph.task_count() + 1);
  timeline.first_span.push_back(0);
  for (TaskId task = 0; task < graph.task_count(); ++task) {
    timeline.spans.insert(timeline.spans.end(), timeline.lanes[graph.work_id(task)].size(), {.task = task});
    timeline.first_span.push_back(static_cast<SpanId>(timeline.spans.size()));
  }
  return timeline;
}

class EventLoop {
 public:
  EventLoop(const Fabric& fabric, const TaskGraph& graph, FoldedGraph& folded)
      : graph_(graph),
        network_(folded.network),
        timeline_(blank_timeline(graph, folded)),
        dependencies_(graph, timeline_),
        flows_(network_),
        transfers_(std::move(folded.transfers)) {
    for (const RankClass& one : timeline_.classes) {
      const int kind = fabric.gpu_kind(one.first);
      gpus_.push_back({GpuSharing(fabric.gpu_kinds()[kind]), kind, fabric.speed(one.first)});
    }
  }

  Timeline run(const Progress& progress) && {
    for (SpanId span = 0; span < std::ssize(timeline_.spans); ++span) {
      if (dependencies_.is_ready(span)) {
        begin(span, no_span);
      }
    }
    for (Seconds next;; next = events_.top().time) {
      // Events that differ only by rounding happen together, so that their order decides nothing.
      const Seconds horizon = next * (1 + 1e-13);
      while (!events_.empty() && events_.top().time <= horizon) {
        const Event event = events_.top();
        events_.pop();
        if (event.stamp == activities_[event.activity].stamp) {
          now_ = std::max(now_, event.time);
          advance(event.activity);
        }
      }
      settle();
      if (constexpr Count moments_between_reports = 1024; moment_ % moments_between_reports == 0) {
        progress.report(static_cast<double>(ended_) / static_cast<double>(timeline_.spans.size()));
      }
      progress.check();
      if (events_.empty()) {
        break;
      }
    }
    if (free_activities_.size() != activities_.size()) {
      throw std::runtime_error("a task got no rate, and would never end");
    }
    timeline_.end = now_;
    return std::move(timeline_);
  }

 private:
  static constexpr int idle = -1;

  /// A span under way. Compute has `remaining` seconds at full speed left, at the time `since`.
  struct Activity {
    SpanId span = 0;
    const Lane* lane = nullptr;
    const Compute* compute = nullptr;
    const Transfer* transfer = nullptr;
    std::size_t phase = 0;
    bool is_flowing = false;
    double remaining = 0;
    double rate = 0;
    Seconds since;
    std::uint32_t stamp = 0;  ///< of its one event that still holds
  };
  struct Event {
    Seconds time;
    int activity = 0;
    std::uint32_t stamp = 0;

    bool operator<(const Event& other) const { return time > other.time; }
  };
  /// A GPU takes the task that has waited longest, and among equals the first in the graph.
  struct Waiting {
    Count moment = 0;
    SpanId span = 0;
    int activity = 0;

    bool operator<(const Waiting& other) const {
      return moment != other.moment ? moment > other.moment : span > other.span;
    }
  };
  struct GpuState {
    GpuSharing sharing;
    int kind = 0;
    double speed = 1;
    int running = idle;
    SpanId last_ended = no_span;
    std::priority_queue<Waiting> waiting;
  };

  void schedule(int id, Seconds time) {
    if (!std::isfinite(time.value())) {
      throw std::runtime_error("a task would never end: " +
                               graph_.work(timeline_.spans[activities_[id].span].task).name);
    }
    events_.push({time, id, ++activities_[id].stamp});
  }

  void set_rate(int id, double rate) {
    Activity& activity = activities_[id];
    if (rate != activity.rate) {
      activity.remaining = std::max(0.0, activity.remaining - activity.rate * (now_ - activity.since).value());
      activity.rate = rate;
      activity.since = now_;
      schedule(id, now_ + Seconds(activity.remaining / rate));
    }
  }

  int new_activity(SpanId span, const Lane& lane) {
    if (free_activities_.empty()) {
      free_activities_.push_back(static_cast<int>(activities_.size()));
      activities_.emplace_back();
    }
    const int id = free_activities_.back();
    free_activities_.pop_back();
    activities_[id] = {.span = span, .lane = &lane, .stamp = activities_[id].stamp};
    return id;
  }

  void begin(SpanId span_id, SpanId cause) {
    Span& span = timeline_.spans[span_id];
    span.start = now_;
    span.cause = cause;
    const WorkId work = graph_.work_id(span.task);
    const SpanId lane_index = span_id - timeline_.first_span[span.task];
    const Lane& lane = timeline_.lanes[work][lane_index];
    const int id = new_activity(span_id, lane);
    const auto& action = graph_.works()[work].action;
    if (const auto* compute = std::get_if<Compute>(&action)) {
      activities_[id].compute = compute;
      gpus_[lane.classes[0]].waiting.push({moment_, span_id, id});
      disturbed_gpus_.push_back(lane.classes[0]);
    } else if (const auto* delay = std::get_if<Delay>(&action)) {
      schedule(id, now_ + delay->time);
    } else {
      const Transfer& transfer = transfers_[work][lane_index];
      activities_[id].transfer = &transfer;
      for (const ClassId one : lane.classes) {
        gpus_[one].sharing.take(lane.traffic.sms, transfer.dram);
        disturbed_gpus_.push_back(one);
      }
      schedule(id, lane.traffic.phases.empty() ? now_ : now_ + lane.traffic.phases[0].latency);
    }
  }

  /// The activity's event has come: its latency has passed, its flow has ended, or all of it has.
  void advance(int id) {
    Activity& activity = activities_[id];
    const std::vector<Phase>& phases = activity.lane->traffic.phases;
    if (activity.phase == phases.size()) {
      end(id);
      return;
    }
    const Flow& flow = activity.transfer->flows[activity.phase];
    if (!activity.is_flowing && phases[activity.phase].bytes / flow.lone_rate > Seconds{}) {
      activity.is_flowing = true;
      flows_.start(id, flow, phases[activity.phase].bytes);
      return;
    }
    if (std::exchange(activity.is_flowing, false)) {
      flows_.stop(id);
    }
    if (++activity.phase < phases.size()) {
      schedule(id, now_ + phases[activity.phase].latency);
    } else {
      end(id);
    }
  }

  void end(int id) {
    const Activity& activity = activities_[id];
    const SpanId span = activity.span;
    for (const ClassId one : activity.lane->classes) {
      if (activity.compute != nullptr) {
        gpus_[one].running = idle;
        gpus_[one].last_ended = span;
      } else if (activity.transfer != nullptr) {
        gpus_[one].sharing.give_back(activity.lane->traffic.sms, activity.transfer->dram);
      }
      disturbed_gpus_.push_back(one);
    }
    free_activities_.push_back(id);
    ++ended_;
    timeline_.spans[span].end = now_;
    dependencies_.end(timeline_.spans[span].task, span, [&](SpanId next) { begin(next, span); });
  }

  /// Gives idle GPUs their next task, and new rates to whatever the last events touched.
  void settle() {
    for (const ClassId one : disturbed_gpus_) {
      GpuState& gpu = gpus_[one];
      if (gpu.running == idle && !gpu.waiting.empty()) {
        start_computing(gpu);
      }
      if (gpu.running != idle) {
        set_rate(gpu.running, gpu.speed * gpu.sharing.speed_of(*activities_[gpu.running].compute));
      }
    }
    disturbed_gpus_.clear();
    for (const auto& [id, time] : flows_.new_ends(now_)) {
      if (time) {
        schedule(id, *time);
      } else {
        ++activities_[id].stamp;
      }
    }
    ++moment_;
  }

  void start_computing(GpuState& gpu) {
    const Waiting next = gpu.waiting.top();
    gpu.waiting.pop();
    gpu.running = next.activity;
    activities_[next.activity].remaining = activities_[next.activity].compute->by_gpu_kind[gpu.kind].value();
    Span& span = timeline_.spans[next.span];
    span.start = now_;
    if (next.moment != moment_) {
      span.cause = gpu.last_ended;
    }
  }

  const TaskGraph& graph_;
  const FlowNetwork& network_;
  Timeline timeline_;
  Dependencies dependencies_;
  ActiveFlows flows_;
  std::vector<std::vector<Transfer>> transfers_;  ///< for each work and lane
  std::vector<GpuState> gpus_;                    ///< for each class
  std::vector<ClassId> disturbed_gpus_;
  std::vector<Activity> activities_;
  std::vector<int> free_activities_;
  std::priority_queue<Event> events_;
  Seconds now_;
  Count ended_ = 0;
  Count moment_ = 0;  ///< counts the batches of simultaneous events
};

}  // namespace

Timeline run_events(const Fabric& fabric, const TaskGraph& graph, FoldedGraph folded, const Progress& progress) {
  return EventLoop(fabric, graph, folded).run(progress);
}

}  // namespace fabricsim
