#pragma once

#include <string>
#include <vector>

#include "report/report.hpp"
#include "study/cost/run_cost.hpp"

// What `size` and `compare` say of a long run.
namespace fabricsim {

/// What the cluster costs and draws, whatever it runs.
Json upkeep_json(const Upkeep& upkeep);

/// The cluster, `training`, the run's time and cost, then the keys of `simulate` that those do not replace.
Json campaign_json(const Campaign& campaign, const Origins& origins);

/// "$4.21 M"
std::string dollars(double usd);
/// "$1.2 M to $1.6 M"
std::string dollar_range(const JobResult& job, double usd);

/// For a study that changes the number of nodes.
void add_resizing_caution(Report& report, const Cluster& cluster);

/// Adds the defaults of prices, power, failures and checkpoints that any of the scenarios leaves to be assumed, each
/// with its source, and cautions for what a price leaves out.
void add_assumed_operations(Report& report, const std::vector<const Scenario*>& scenarios);

}  // namespace fabricsim
