#include "workload/training/schedule/schedule.hpp"

namespace fabricsim {
namespace trainer {
#define FABRICSIM_DECLARATION(identifier, name) extern const ScheduleRule identifier##_rule;
FABRICSIM_SCHEDULES(FABRICSIM_DECLARATION)
#undef FABRICSIM_DECLARATION
}  // namespace trainer

const ScheduleRule& rule_of(Schedule schedule) {
#define FABRICSIM_ADDRESS(identifier, name) &trainer::identifier##_rule,
  static constexpr std::array rules{FABRICSIM_SCHEDULES(FABRICSIM_ADDRESS)};
#undef FABRICSIM_ADDRESS
  return *rules[static_cast<std::size_t>(schedule)];
}

bool is_default_order(Schedule schedule) {
  return schedule == Schedule::one_f_one_b || schedule == Schedule::interleaved;
}

Schedule named_for(Schedule schedule, int virtual_stages) {
  if (!is_default_order(schedule)) {
    return schedule;
  }
  return virtual_stages > 1 ? Schedule::interleaved : Schedule::one_f_one_b;
}

}  // namespace fabricsim
