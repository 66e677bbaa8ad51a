#pragma once

#include "study/serving/search/tuning.hpp"

namespace fabricsim {

struct ServingSizing {
  int most_gpus = 0;
  /// On the fewest nodes that carry the job's load within its limits, in the layout that keeps them best.
  std::optional<ServedJob> choice;
  int needed_gpus = 0;  ///< of those nodes
  /// The nodes that the choice's kind of layout needs at the fast end of its steps' range, and at the slow end. There
  /// four times the nodes may not do.
  int fewest_nodes = 0;
  std::optional<int> most_nodes;
  std::vector<ServedJob> sizes;  ///< by size: one node less, the choice, and some with room to spare
  Shortfall shortfall;           ///< where there is no choice
  bool needs_more_gpus = false;  ///< then: the search ended at `most_gpus`, and not because more stopped helping
};

/// Of a job with a rate or a trace. More nodes are taken never to do worse.
ServingSizing size_serving(const Scenario& scenario, const ServingKeys& fixed, int most_gpus, const Workers& workers);

}  // namespace fabricsim
