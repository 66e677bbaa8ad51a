#pragma once

#include <span>
#include <vector>

#include "fabric/network/topology.hpp"

// Bundles that each part a branch of a tree from the rest. What crosses one follows from what is below it, so these
// take a time in proportion to the endpoints, and not to their pairs.
namespace fabricsim {

inline constexpr int no_bundle = -1;

/// For each bundle, the next one above it, or `no_bundle`. Here an endpoint's `access` is the lowest bundle above it.
struct NestedCuts {
  const Bundles& bundles;
  std::span<const int> above;

  /// As Topology::all_to_all and Topology::cuts.
  void all_to_all(std::span<const Endpoint> endpoints, double weight, Route& loads) const;
  std::vector<Cut> cuts(std::span<const Endpoint> endpoints) const;
};

/// The most that flows between two halves in a tree is found from its tips up: each switch pairs off what it can, and
/// passes up as much of the rest as its uplinks take.
Bandwidth paired(const Halves& halves);
void pass_up(const Halves& halves, Bandwidth uplinks, Halves& above);

}  // namespace fabricsim
