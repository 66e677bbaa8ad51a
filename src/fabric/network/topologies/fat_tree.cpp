// A fat tree, of as many levels as the switches' ports demand. A leaf gives half of its ports to NICs: all those of a
// few nodes, or the same NIC of many. Rail-only drops the switches that would join one rail to another.
//
//        fat-tree            rail-optimized            rail-only
//         spines                 spines              spines  spines
//      leaf    leaf           leaf    leaf            leaf    leaf
//      0  1    0  1           0  0    1  1            0  0    1  1       the NICs of two nodes
#include <algorithm>

#include "fabric/network/topologies/tiers/leaf_spine.hpp"
#include "fabric/network/topologies/topologies.hpp"

namespace fabricsim {
namespace {

class FatTree : public LeafSpine {
 public:
  FatTree(const Cluster& cluster, LinkId first_link) : LeafSpine(cluster, first_link) {
    const bool fits_two_levels = leaves().size() / layout().planes() <= radix();
    const Count pod_blocks = given_pod_blocks().value_or(fits_two_levels ? blocks() : usual_pod_blocks());
    add_tier({"pod", "pods", "core", "core switches", LinkKind::spine_uplinks, pod_blocks,
              network().spine_oversubscription});
    levels_ = has_uplinks() ? static_cast<int>(tiers().size()) + 1 : 1;
    // A switch at the top gives all its ports to the level below, and any other half.
    for (Count reach = radix(); reach < ceil_div(blocks(), pod_blocks); reach *= radix() / 2) {
      ++levels_;
    }
    if (levels_ > 3) {
      add_tier({"zone", "zones", "top", "top switches", LinkKind::core_uplinks, pod_blocks * (radix() / 2),
                network().core_oversubscription});
    }
    degrade(cluster);
  }

  void add_parts(Inventory& parts) const override {
    add_leaves_and_spines(parts);
    for (int level = 3; level <= levels_; ++level) {
      // Above the zones, every level has as many cables as the one below.
      const std::size_t tier = std::min<std::size_t>(level - 2, tiers().size() - 1);
      const Count sides = tier + 1 == tiers().size() && level < levels_ ? 2 : 1;
      for (const Count ports : ports_above(tier)) {
        add_upper_switches(parts, SwitchLevel::core, ceil_div(sides * ports, radix()), sides * ports);
      }
      for (int part = tiers()[tier].first; part < tiers()[tier].end; ++part) {
        parts.add(CableLot{level == 3 ? "spine to core" : "within the core", layout().uplink_speed, false, true,
                           links()[part].cables});
      }
    }
  }

  std::string description() const override {
    return (levels_ > 1 ? fmt::format(" in {} levels", levels_) : "") + LeafSpine::description();
  }

  std::vector<std::string> cautions() const override {
    std::vector<std::string> found = LeafSpine::cautions();
    if (network().core_oversubscription > 1 && levels_ < 4) {
      found.emplace_back(
          "Three levels of switches are enough, so cluster.network.core_oversubscription has no effect.");
    }
    return found;
  }

 private:
  int switches_over(int climbed) const override {
    return climbed < std::ssize(tiers()) ? 2 * climbed + 1 : 2 * levels_ - 1;
  }

  int levels_ = 1;
};

}  // namespace

void fill_fat_tree(Cluster& cluster) { fill_leaves(cluster, 0.5); }

std::unique_ptr<Topology> make_fat_tree(const Cluster& cluster, LinkId first_link) {
  return std::make_unique<FatTree>(cluster, first_link);
}

}  // namespace fabricsim
