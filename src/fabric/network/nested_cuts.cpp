#include "fabric/network/nested_cuts.hpp"

#include <algorithm>
#include <utility>

namespace fabricsim {
namespace {

struct Amounts {
  double sends = 0;
  double receives = 0;

  void add(const Endpoint& endpoint) {
    sends += endpoint.sends;
    receives += endpoint.receives;
  }
};

/// What a group has below one bundle.
struct Tally {
  Amounts total;
  Amounts remote;        ///< sends times what all other islands receive, and the reverse
  double own_pairs = 0;  ///< sends times receives, within each island
  double largest = 0;
  Amounts in_island;  ///< of the island counted last
  int island = -1;
};

/// The bundles above the endpoints, in the order in which they are met.
std::vector<std::pair<int, Tally>> tallies_of(std::span<const Endpoint> endpoints, std::span<const int> above) {
  Amounts all;
  std::vector<Amounts> islands(endpoints.empty() ? 0 : endpoints.back().island + 1);
  for (const Endpoint& endpoint : endpoints) {
    all.add(endpoint);
    islands[endpoint.island].add(endpoint);
  }
  // Kept between calls, all at -1, since most groups touch a few of very many bundles.
  thread_local std::vector<int> places;
  places.resize(std::max(places.size(), above.size()), -1);
  std::vector<std::pair<int, Tally>> tallies;
  for (const Endpoint& endpoint : endpoints) {
    for (int bundle = endpoint.access; bundle != no_bundle; bundle = above[bundle]) {
      if (places[bundle] < 0) {
        places[bundle] = static_cast<int>(tallies.size());
        tallies.emplace_back(bundle, Tally{});
      }
      Tally& below = tallies[places[bundle]].second;
      if (std::exchange(below.island, endpoint.island) != endpoint.island) {
        below.in_island = {};
      }
      below.total.add(endpoint);
      below.remote.sends += endpoint.sends * (all.receives - islands[endpoint.island].receives);
      below.remote.receives += endpoint.receives * (all.sends - islands[endpoint.island].sends);
      below.own_pairs += endpoint.receives * below.in_island.sends;
      below.in_island.add(endpoint);
      below.own_pairs += endpoint.sends * below.in_island.receives;
      below.largest = std::max(below.largest, below.in_island.sends);
    }
  }
  for (const auto& [bundle, tally] : tallies) {
    places[bundle] = -1;
  }
  return tallies;
}

}  // namespace

std::vector<std::span<const Endpoint>> islands_of(std::span<const Endpoint> endpoints) {
  std::vector<std::span<const Endpoint>> islands;
  for (auto first = endpoints.begin(); first != endpoints.end(); first += std::ssize(islands.back())) {
    islands.emplace_back(first, std::ranges::upper_bound(first, endpoints.end(), first->island, {}, &Endpoint::island));
  }
  return islands;
}

void NestedCuts::all_to_all(std::span<const Endpoint> endpoints, double weight, Route& loads) const {
  for (const auto& [bundle, below] : tallies_of(endpoints, above)) {
    const double staying = below.total.sends * below.total.receives - below.own_pairs;
    const Duplex links = bundles.links_of(bundle);
    for (const LinkLoad remote : {LinkLoad{links.out, below.remote.sends}, LinkLoad{links.in, below.remote.receives}}) {
      if (remote.weight - staying > 1e-9 * remote.weight) {
        loads.push_back({remote.link, (remote.weight - staying) * weight});
      }
    }
  }
}

std::vector<Cut> NestedCuts::cuts(std::span<const Endpoint> endpoints) const {
  std::vector<Cut> found;
  for (const auto& [bundle, below] : tallies_of(endpoints, above)) {
    found.push_back({bundles.links_of(bundle), below.total.sends, below.largest});
  }
  return found;
}

Bandwidth paired(const Halves& halves) { return std::min(halves[0], halves[1]); }

void pass_up(const Halves& halves, Bandwidth uplinks, Halves& above) {
  for (std::size_t half = 0; half < halves.size(); ++half) {
    above[half] += std::min(halves[half] - paired(halves), uplinks);
  }
}

}  // namespace fabricsim
