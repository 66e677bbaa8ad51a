#pragma once

#include "report/chart.hpp"
#include "study/serving/server.hpp"

namespace fabricsim::chart {

/// A bar of a step's or a token's parts.
Bar parts_bar(const server::StepParts& parts, std::string label);

/// `curve` holds steady states with more and more users. The result must have its log.
std::vector<Chart> serving_charts(const ServingResult& result, const std::vector<ServingResult>& curve);

}  // namespace fabricsim::chart
