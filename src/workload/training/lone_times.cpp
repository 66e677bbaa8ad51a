#include "workload/training/lone_times.hpp"

namespace fabricsim::trainer {

Seconds LoneTimes::time(const Hardware& hardware, int first, Grouping grouping, const Collective& collective) {
  const std::tuple key{hardware.arrangement(), first, grouping.stride, grouping.size, collective};
  if (const auto found = times_.find(key); found != times_.end()) {
    return found->second;
  }
  std::vector<Rank> group(grouping.size);
  for (int member = 0; member < grouping.size; ++member) {
    group[member] = hardware.rank(first + member * grouping.stride);
  }
  return times_[key] = planner_.lone_time(group, planner_.traffic(group, collective));
}

}  // namespace fabricsim::trainer
