#pragma once

#include "report/report.hpp"
#include "study/cost/run_cost.hpp"

namespace fabricsim {

/// The parts to buy, with their cost and power, and where the prices come from.
void add_parts(Report& report, const Upkeep& upkeep, const Operations& operations);

/// `network_cost_usd` and `network_power_w`; with prices for the nodes, also what the whole cluster costs.
Json cost_json(const Upkeep& upkeep);

/// "January 2025: list prices in ...", and what the scenario sets in their place.
std::string price_source(const Operations& operations);

}  // namespace fabricsim
