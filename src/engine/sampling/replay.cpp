#include "engine/sampling/replay.hpp"

#include <algorithm>
#include <utility>

namespace fabricsim {
namespace {

/// A time in ticks. Its low bits number the last meeting on the path that led to it, so that the later of two times
/// brings its path along.
using Stamp = std::int64_t;
constexpr int meeting_bits = 22;
constexpr Stamp meetings_mask = (Stamp{1} << meeting_bits) - 1;
/// Leaves room for 32 times the expected length.
constexpr double ticks_in_all = 0x1p36;

/// Where replicas wait for one another, and the last to come.
struct Meeting {
  Stamp arrival = 0;
  ReplicaId last = Partition::unused;  ///< none if it was another meeting that ended last
};

class Replay {
 public:
  Replay(const WholeJob& job, WholeLanes& lanes, const SampledRun& run)
      : job_(job),
        graph_(job.graph),
        lanes_(lanes),
        times_(job, lanes, run),
        tick_((run.timeline.end + times_.most_added() + microsecond) / ticks_in_all),
        ends_(graph_.task_count()),
        followers_(graph_.task_count()),
        job_ends_(job.replicas.jobs.count()) {
    for (TaskId task = 0; task < graph_.task_count(); ++task) {
      for (const TaskId earlier : graph_.after(task)) {
        ++followers_[earlier];
      }
    }
  }

  void add(TaskId task) {
    ends_[task] = starts_of(task);
    add_times(task);
    for (const TaskId earlier : graph_.after(task)) {
      if (--followers_[earlier] == 0) {
        release(earlier);
      }
    }
    if (followers_[task] == 0) {
      meet_all(task, job_ends_[job_.replicas.job_of(graph_.teams()[graph_.work(task).team])]);
      release(task);
    }
  }

  std::vector<ReplayedJob> jobs() const {
    std::vector<ReplayedJob> found;
    for (const Meeting& end : job_ends_) {
      std::map<ReplicaId, Stamp> times;
      for (Meeting meeting = end; meeting.arrival > 0;) {
        const Meeting& before = meetings_[meeting.arrival & meetings_mask];
        times[meeting.last] += meeting.arrival - before.arrival;
        meeting = before;
      }
      times.erase(Partition::unused);
      ReplayedJob& one = found.emplace_back(ReplayedJob{tick_ * static_cast<double>(end.arrival >> meeting_bits)});
      for (const auto& [replica, time] : times) {
        one.replicas.push_back(replica);
      }
      std::ranges::stable_sort(one.replicas, std::greater<>(), [&](ReplicaId replica) { return times.at(replica); });
    }
    return found;
  }

 private:
  std::int32_t set_id(TaskId task) const { return WholeLanes::set_of(graph_.work(task)); }
  const WholeLanes::Set& set_of(TaskId task) const { return lanes_.sets()[set_id(task)]; }

  void release(TaskId task) {
    if (!ends_[task].empty()) {
      spare_.push_back(std::exchange(ends_[task], {}));
    }
  }

  std::vector<Stamp> filled(TaskId task, Stamp stamp) {
    std::vector<Stamp> stamps;
    if (!spare_.empty()) {
      stamps = std::move(spare_.back());
      spare_.pop_back();
    }
    stamps.assign(set_of(task).lanes.size(), stamp);
    return stamps;
  }

  void meet(TaskId earlier, std::int32_t lane, Meeting& meeting) const {
    if (ends_[earlier][lane] > meeting.arrival) {
      const WholeLanes::Set& set = set_of(earlier);
      meeting = {ends_[earlier][lane], set.joins_replicas ? Partition::unused : set.lanes[lane].replica};
    }
  }

  void meet_all(TaskId earlier, Meeting& meeting) const {
    for (std::int32_t lane = 0; lane < std::ssize(ends_[earlier]); ++lane) {
      meet(earlier, lane, meeting);
    }
  }

  Stamp noted(const Meeting& meeting) {
    if (meeting.last == Partition::unused || std::ssize(meetings_) > meetings_mask) {
      return meeting.arrival;
    }
    meetings_.push_back(meeting);
    return (meeting.arrival & ~meetings_mask) + std::ssize(meetings_) - 1;
  }

  std::vector<Stamp> starts_of(TaskId task) {
    if (graph_.waits_for_all_ranks(task)) {
      Meeting meeting;
      for (const TaskId earlier : graph_.after(task)) {
        meet_all(earlier, meeting);
      }
      return filled(task, noted(meeting));
    }
    return set_of(task).joins_replicas ? starts_of_meetings(task) : starts_within_replicas(task);
  }

  std::vector<Stamp> starts_of_meetings(TaskId task) {
    std::vector<Meeting> meetings(set_of(task).lanes.size());
    for (const TaskId earlier : graph_.after(task)) {
      for (const auto [from, to] : lanes_.steps(set_id(earlier), set_id(task))) {
        meet(earlier, from, meetings[to]);
      }
    }
    std::vector<Stamp> starts = filled(task, 0);
    std::ranges::transform(meetings, starts.begin(), [&](const Meeting& meeting) { return noted(meeting); });
    return starts;
  }

  std::vector<Stamp> starts_within_replicas(TaskId task) {
    const std::span<const TaskId> after = graph_.after(task);
    const auto spent =
        std::ranges::find_if(after, [&](TaskId one) { return followers_[one] == 1 && set_id(one) == set_id(task); });
    std::vector<Stamp> starts = spent == after.end() ? filled(task, 0) : std::exchange(ends_[*spent], {});
    for (const TaskId earlier : after) {
      if (const std::vector<Stamp>& ends = ends_[earlier]; !ends.empty()) {
        for (const auto [from, to] : lanes_.steps(set_id(earlier), set_id(task))) {
          starts[to] = std::max(starts[to], ends[from]);
        }
      }
    }
    return starts;
  }

  void add_times(TaskId task) {
    const auto [lines, lenders, own] = times_.of(task);
    lines_.clear();
    for (const BorrowedTimes::Line& line : lines) {
      lines_.push_back({line.fixed / tick_.value() + 0.5, line.factor / tick_.value()});
    }
    const BorrowedTimes::Line* in_ticks = lines_.data();
    Stamp* ends = ends_[task].data();
    for (std::size_t lane = 0; lane < lenders.size(); ++lane) {
      const BorrowedTimes::Line& line = in_ticks[lenders[lane]];
      ends[lane] += std::max<Stamp>(0, static_cast<Stamp>(line.fixed + line.factor * own[lane])) << meeting_bits;
    }
  }

  const WholeJob& job_;
  const TaskGraph& graph_;
  WholeLanes& lanes_;
  BorrowedTimes times_;
  Seconds tick_;
  std::vector<std::vector<Stamp>> ends_;  ///< on each lane, of the tasks that some are still to follow
  std::vector<std::vector<Stamp>> spare_;
  std::vector<std::int32_t> followers_;
  std::vector<Meeting> meetings_ = std::vector<Meeting>(1);  ///< the first is the start
  std::vector<Meeting> job_ends_;
  std::vector<BorrowedTimes::Line> lines_;
};

}  // namespace

std::vector<ReplayedJob> replay(const WholeJob& job, WholeLanes& lanes, const SampledRun& run,
                                const Progress& progress) {
  Replay paths(job, lanes, run);
  for (TaskId task = 0; task < job.graph.task_count(); ++task) {
    progress.check();
    paths.add(task);
  }
  return paths.jobs();
}

}  // namespace fabricsim
