#include "collective/placement/subset_cache.hpp"

namespace fabricsim {

SubsetCache::SubsetCache(const Fabric& fabric) : fabric_(fabric), peer_routes_(fabric.gpu_kinds().size()) {
  for (int variant = 0; variant < std::ssize(fabric.variants()); ++variant) {
    entries_.push_back({.variant = variant});
  }
}

SubsetCache::Key SubsetCache::extend(Key key, int gpu) {
  const int variant = entries_[key].variant;
  const auto added = static_cast<Key>(entries_.size());
  entries_[key].longer.resize(fabric_.wiring(fabric_.variants()[variant].kind).gpus());
  entries_[key].longer[gpu] = added;
  entries_.push_back({.variant = variant, .shorter = key, .gpu = gpu});
  return added;
}

const Subset& SubsetCache::make(Key key) {
  std::vector<int> gpus;
  for (Key at = key; entries_[at].shorter >= 0; at = entries_[at].shorter) {
    gpus.push_back(entries_[at].gpu);
  }
  Entry& entry = entries_[key];
  entry.subset = std::make_unique<Subset>(make_subset(fabric_, fabric_.variants()[entry.variant], std::move(gpus)));
  return *entry.subset;
}

const Route& SubsetCache::peer_route(int kind, int from, int to) {
  const NodeWiring& wiring = fabric_.wiring(kind);
  const auto gpus = static_cast<std::size_t>(wiring.gpus());
  peer_routes_[kind].resize(gpus * gpus);
  Route& route = peer_routes_[kind][from * gpus + to];
  if (route.empty()) {
    route = wiring.relayed_route(from, to);
  }
  return route;
}

}  // namespace fabricsim
