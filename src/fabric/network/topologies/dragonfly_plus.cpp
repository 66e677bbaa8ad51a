// Dragonfly+ (Shpiner and others, 2017), as in CINECA's Leonardo. A group is a tree of two levels, and its spines give
// half of their ports to the spines of every other group.
//
//     spine spine  =======  spine spine
//       |  X  |               |  X  |
//     leaf  leaf            leaf  leaf
#include "fabric/network/topologies/tiers/leaf_spine.hpp"
#include "fabric/network/topologies/topologies.hpp"

namespace fabricsim {
namespace {

class DragonflyPlus : public LeafSpine {
 public:
  DragonflyPlus(const Cluster& cluster, LinkId first_link) : LeafSpine(cluster, first_link) {
    add_groups(given_pod_blocks().value_or(usual_pod_blocks()));
    degrade(cluster);
  }

  void add_parts(Inventory& parts) const override {
    add_leaves_and_spines(parts);
    add_global_cables(parts);
  }

  std::vector<std::string> cautions() const override {
    std::vector<std::string> found = LeafSpine::cautions();
    check_groups(found);
    return found;
  }

 private:
  int switches_over(int climbed) const override { return climbed + 2; }
};

}  // namespace

void fill_dragonfly_plus(Cluster& cluster) { fill_leaves(cluster, 0.5); }

std::unique_ptr<Topology> make_dragonfly_plus(const Cluster& cluster, LinkId first_link) {
  return std::make_unique<DragonflyPlus>(cluster, first_link);
}

}  // namespace fabricsim
