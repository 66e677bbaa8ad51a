#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "graph/task_graph.hpp"

namespace fabricsim {

using ClassId = std::int32_t;
using SpanId = std::int32_t;
inline constexpr SpanId no_span = -1;

/// Ranks that do the same at the same times.
struct RankClass {
  Rank first = 0;
  int ranks = 0;
  double speed = 1;
  int gpu_kind = 0;
};

/// What runs one copy of a work: a class of ranks, or for a collective a family of like groups.
struct Lane {
  std::vector<ClassId> classes;
  Traffic traffic;  ///< of a collective
};

/// One task on one of its work's lanes.
struct Span {
  Seconds start;
  Seconds end;
  TaskId task = 0;
  SpanId cause = no_span;  ///< the span whose end let this one start
};

/// Links that carry the same traffic at the same times.
struct LinkUse {
  LinkId first = 0;
  int links = 0;
  Bytes bytes;  ///< over each
};

/// Says that only some of the replicas ran, and between which multiples of its time each job would end if all had.
struct Sampling {
  static constexpr double tolerance = 0.005;

  int replicas = 0;
  int all_replicas = 0;
  double low = 1;
  double high = 1;

  /// The sides are not quite strict, so they are held to less than the tolerance.
  bool is_bracketed() const { return low >= 1 - 0.8 * tolerance && high <= 1 + 0.8 * tolerance; }
};

struct Timeline {
  Seconds end;
  std::vector<RankClass> classes;
  std::vector<ClassId> class_of;         ///< for each rank; negative if it did not run
  std::vector<std::vector<Lane>> lanes;  ///< for each work
  std::vector<Span> spans;               ///< task by task, and lane by lane within a task
  std::vector<SpanId> first_span;        ///< of each task, and one past the last
  std::vector<LinkUse> links;
  std::vector<std::vector<int>> group_lanes;  ///< for each team that communicates, the lane of each of its groups
  std::optional<Sampling> sampling;

  std::span<const Span> spans_of(TaskId task) const {
    return std::span(spans).subspan(first_span[task], first_span[task + 1] - first_span[task]);
  }
  const Lane& lane_of(const TaskGraph& graph, SpanId span) const {
    const TaskId task = spans[span].task;
    return lanes[graph.work_id(task)][span - first_span[task]];
  }
};

}  // namespace fabricsim
