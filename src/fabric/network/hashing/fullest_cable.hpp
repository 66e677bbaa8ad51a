#pragma once

#include <compare>
#include <map>
#include <vector>

#include "core/quantity.hpp"

namespace fabricsim {

/// Equal flows thrown at like cables.
struct Throw {
  Count flows = 0;
  double chance = 1;  ///< that a given flow lands on a given cable
  Count cables = 1;
  double step = 0;  ///< what each flow adds to its cable's load

  auto operator<=>(const Throw&) const = default;
};

/// The distribution of the highest load on any cable of several independent throws.
class FullestCable {
 public:
  /// With how many times each is thrown.
  explicit FullestCable(const std::map<Throw, Count>& throws);

  double mean() const;
  /// The least load that this share of draws stays within.
  double quantile(double share) const;

 private:
  struct Step {
    double load = 0;
    double at_most = 0;  ///< the chance of no more than that
  };

  std::vector<Step> steps_;
};

}  // namespace fabricsim
