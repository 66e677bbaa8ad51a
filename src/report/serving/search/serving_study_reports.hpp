#pragma once

#include "report/report.hpp"
#include "study/serving/search/serving_compare.hpp"
#include "study/serving/search/serving_plan.hpp"
#include "study/serving/search/serving_size.hpp"

namespace fabricsim {

Report plan_report(const Scenario& scenario, const ServingPlan& plan);
Report size_report(const Scenario& scenario, const ServingSizing& sizing);
Report compare_report(const std::vector<Scenario>& scenarios, const std::vector<ServingContender>& contenders);

namespace chart {

std::vector<Chart> plan_charts(const ServingPlan& plan);
std::vector<Chart> size_charts(const ServingSizing& sizing);
std::vector<Chart> compare_charts(const std::vector<ServingContender>& contenders);

}  // namespace chart
}  // namespace fabricsim
