#pragma once

#include <vector>

#include "study/search/layout_space.hpp"

namespace fabricsim {

/// Tells a bound which slow GPUs a layout cannot avoid.
class StageSpeeds {
 public:
  StageSpeeds(const Cluster& cluster, const LayoutSpace& space);

  /// For each order that the split's layouts may have, the speed of each stage's slowest GPU. Where their order is not
  /// known, for each stage that the slowest GPU may stand on. Empty if no GPU is slow.
  using Orders = std::vector<std::vector<double>>;
  Orders of(const Split& split) const;

 private:
  std::vector<double> speeds_;  ///< of the job's GPUs in order; or else the fastest first
  bool takes_first_gpus_ = true;
  bool has_searched_order_;
};

}  // namespace fabricsim
