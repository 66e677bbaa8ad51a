#pragma once

#include "report/report.hpp"
#include "study/search/compare.hpp"

namespace fabricsim {

/// One job's column: each line's label, and its text.
using ComparedFigures = std::vector<std::pair<std::string, std::string>>;

/// A column for each scenario, which may be empty. Lines that no job fills are left out.
Table side_by_side(const std::vector<Scenario>& scenarios, const std::vector<ComparedFigures>& columns,
                   const std::string& legend);

struct Standing {
  double figure = 0;  ///< less is better
  std::string name;
  std::size_t job = 0;
};

/// "A is the fastest; B takes 12.0% more. " `margin` gives the lead that is too close to call between two jobs.
std::string leader_sentence(std::vector<Standing> standings, const char* quality, const char* more,
                            const std::function<double(std::size_t, std::size_t)>& margin);

/// One contender for each scenario.
Report compare_report(const std::vector<Scenario>& scenarios, const std::vector<Contender>& contenders);

}  // namespace fabricsim
