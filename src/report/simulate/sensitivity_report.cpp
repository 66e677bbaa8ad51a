#include "report/simulate/sensitivity_report.hpp"

#include <algorithm>

#include "core/format.hpp"
#include "report/search/layout_json.hpp"

namespace fabricsim {

void add_sensitivity(Report& report, const std::vector<Improvement>& improvements) {
  for (const Improvement& one : improvements) {
    report.json["sensitivity"][one.name] = {{"step_time_s", one.step_time.value()}, {"speedup", one.speedup}};
  }
  std::vector<Improvement> ranked = improvements;
  std::stable_sort(ranked.begin(), ranked.end(),
                   [](const Improvement& a, const Improvement& b) { return a.speedup > b.speedup; });
  Table table{"What each would gain, in the same layout", {"with", "step", "speed"}};
  for (const Improvement& one : ranked) {
    table.rows.push_back({one.label, human(one.step_time), signed_percent(one.speedup)});
  }
  const auto first_caution = std::find_if(report.blocks.begin(), report.blocks.end(), [](const Block& block) {
    return std::holds_alternative<Paragraph>(block) && std::get<Paragraph>(block).caution;
  });
  report.blocks.emplace(first_caution, std::move(table));
}

}  // namespace fabricsim
