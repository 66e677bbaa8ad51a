#include "workload/training/schedule/schedule.hpp"

namespace fabricsim {
namespace trainer {
extern const ScheduleRule gpipe_rule, one_f_one_b_rule, interleaved_rule, zero_bubble_rule, dualpipe_rule;
}  // namespace trainer

const ScheduleRule& rule_of(Schedule schedule) {
  using namespace trainer;
  // In the order of `Schedule`.
  static constexpr std::array rules{&gpipe_rule, &one_f_one_b_rule, &interleaved_rule, &zero_bubble_rule,
                                    &dualpipe_rule};
  static_assert(rules.size() == names_of(Schedule{}).size());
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
