#pragma once

#include <memory>
#include <vector>

#include "collective/placement/subset.hpp"

namespace fabricsim {

/// Makes each subset once. Subsets are named by walking a trie, one GPU at a time, so a lookup allocates nothing.
class SubsetCache {
 public:
  using Key = int;

  explicit SubsetCache(const Fabric& fabric);

  /// The key of no GPUs in a node of this variant.
  static Key none_of(int variant) { return variant; }

  Key with(Key key, int gpu) {
    const std::vector<Key>& longer = entries_[key].longer;
    return !longer.empty() && longer[gpu] != 0 ? longer[gpu] : extend(key, gpu);
  }

  /// Stays valid as long as the cache.
  const Subset& subset(Key key) { return entries_[key].subset ? *entries_[key].subset : make(key); }

  /// NodeWiring::relayed_route, remembered.
  const Route& peer_route(int kind, int from, int to);

 private:
  struct Entry {
    int variant = 0;
    Key shorter = -1;
    int gpu = 0;
    std::vector<Key> longer;
    std::unique_ptr<Subset> subset;
  };

  Key extend(Key key, int gpu);
  const Subset& make(Key key);

  const Fabric& fabric_;
  std::vector<Entry> entries_;
  std::vector<std::vector<Route>> peer_routes_;
};

}  // namespace fabricsim
