#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "study/cost/run_cost.hpp"
#include "study/search/layout_search.hpp"

namespace fabricsim {

/// A job in its best layout.
struct Contender {
  std::string name;
  std::optional<Campaign> best;  ///< nothing if no layout fits in memory
  std::optional<NearMiss> near_miss;
};

/// Studies jobs of one kind in turn, and says of an error whose it is.
void for_each_job(const std::vector<Scenario>& scenarios, const Workers& workers,
                  const std::function<void(const Scenario&, const Workers&)>& study);

/// One for each scenario, in order, and called by the scenario's name.
std::vector<Contender> compare(const std::vector<Scenario>& scenarios, const SearchOptions& options,
                               const Workers& workers);

}  // namespace fabricsim
