#include "report/simulate/hash_range_report.hpp"

#include <fmt/core.h>

#include "core/format.hpp"

namespace fabricsim {

void add_hash_range(Report& report, const HashRange& range) {
  report.json["hashing_range_s"] = {range.lucky.value(), range.unlucky.value()};
  const std::string lucky = human(range.lucky);
  const std::string unlucky = human(range.unlucky);
  report.blocks.emplace_back(Paragraph{
      fmt::format("Routes are hashed, so the times are the mean over draws. Four draws in five take {} a step; a seed "
                  "picks one.",
                  lucky == unlucky ? lucky : lucky + " to " + unlucky)});
}

}  // namespace fabricsim
