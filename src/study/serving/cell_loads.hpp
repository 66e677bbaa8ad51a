#pragma once

#include "study/serving/serving_result.hpp"

// A cluster's load, dealt among equal cells of replicas so that one run stands for many.
namespace fabricsim::server {

struct DealtLoad {
  CellLoad load;
  int cells = 1;  ///< that get a load like it
};

/// Users go to the cells in turn. Without a number of requests, the first rounds are not measured.
std::vector<DealtLoad> closed_loads(const Serving& filled, Count users, std::optional<Count> requests, int cells,
                                    Count seed);

/// Poisson arrivals, which go to the cells in turn. Without a number of requests, the cells' first and last
/// `unmeasured` only keep up the load.
std::vector<DealtLoad> random_loads(const Serving& filled, const ServingLoad& load, int cells, Count unmeasured,
                                    Count seed);

/// The trace, faster or slower where the load has a rate.
DealtLoad traced_load(const RequestTrace& trace, const ServingLoad& load);

/// Of its first so many requests; 0 if they all arrive at once.
double mean_rate(const RequestTrace& trace, std::optional<Count> requests);

}  // namespace fabricsim::server
