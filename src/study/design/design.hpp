#pragma once

#include <optional>
#include <vector>

#include "study/design/offers.hpp"
#include "study/search/layout_search.hpp"

namespace fabricsim {

/// A network within this share of the fastest is as good as it.
inline constexpr double nearly_fastest = 0.01;

/// One that is slower than the fastest by more than this wastes more in GPUs than any network costs, and gets no row.
inline constexpr double most_slowdown = 0.25;

struct DesignRow {
  Offer offer;
  KeyValues settings;  ///< of the cluster
  JobResult job;       ///< in its best layout there
};

struct DesignStudy {
  std::vector<DesignRow> frontier;  ///< cheapest first, and each faster than the one before; empty if nothing fits
  std::size_t choice = 0;           ///< the cheapest of them that is nearly the fastest
  std::optional<DesignRow> own;     ///< the job's own network, planned likewise
  std::optional<NearMiss> near_miss;
  Count networks = 0;  ///< that can be built
  Count tried = 0;     ///< of those, with the layouts that won elsewhere
  Count planned = 0;   ///< in full
};

/// Goes through the networks from the cheapest up, and keeps each that is clearly faster than all before it.
///
/// A network is passed over if the same NICs on one that never blocks are too slow, or else if every layout that has
/// won on any network is. What is left is planned anew, and its best layout joins those.
DesignStudy design_network(const Scenario& scenario, const DesignChoices& choices, const SearchOptions& options,
                           const Workers& workers);

}  // namespace fabricsim
