#include "fabric/network/network_shapes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "fabric/network/topologies/tiers/leaf_layout.hpp"
#include "fabric/network/topologies/topologies.hpp"

namespace fabricsim {
namespace {

std::vector<int> tapers_of(const TopologyModel& model, std::string_view key, const std::vector<int>& tapers) {
  return model.takes(key) ? tapers : std::vector{1};
}

}  // namespace

std::string NetworkShape::description() const {
  std::string text = planes > 1 ? fmt::format(", {} planes", planes) : "";
  for (const auto& [level, taper] : {std::pair{"leaves", leaf_taper}, {"spines", spine_taper}, {"core", core_taper}}) {
    text += taper > 1 ? fmt::format(", {} {}:1", level, taper) : "";
  }
  return text;
}

std::vector<NetworkTopology> topologies_on_offer(const Network& own) {
  std::vector<NetworkTopology> topologies = all_values<NetworkTopology>();
  std::erase_if(topologies, [&](NetworkTopology topology) {
    const TopologyModel& model = model_of(topology);
    return !model.has(on_offer) && !(model.has(on_offer_to_owners) && topology == own.topology);
  });
  return topologies;
}

std::vector<ShapeFamily> shape_families(NetworkTopology topology, int nics) {
  constexpr int most_ports_of_a_nic = 4;
  const TopologyModel& model = model_of(topology);
  const int most_planes = model.has(offered_in_planes) ? most_ports_of_a_nic * nics : 1;
  std::vector<ShapeFamily> families;
  for (int planes = 1; planes <= most_planes && !model.takes("links"); planes *= 2) {
    // At 3:1 and 7:1 a switch of 2^n ports gives NICs a whole number of eighths of them.
    for (const int leaf : tapers_of(model, "oversubscription", {1, 3, 7})) {
      ShapeFamily& family = families.emplace_back();
      for (const int spine : tapers_of(model, "spine_oversubscription", {1, 2, 4, 8})) {
        for (const int core : tapers_of(model, "core_oversubscription", {1, 2, 4, 8})) {
          family.push_back({topology, planes, leaf, spine, core});
        }
      }
    }
  }
  return families;
}

Network network_of_shape(Cluster cluster, const NetworkShape& shape) {
  const TopologyModel& model = model_of(shape.topology);
  Network& network = cluster.network;
  const Network own = network;
  network = without_bottlenecks(own);
  network.routing = own.routing;
  network.switch_ports.reset();
  network.sharp = false;
  network.topology = shape.topology;
  network.planes = shape.planes;
  network.oversubscription = shape.leaf_taper;
  network.spine_oversubscription = shape.spine_taper;
  network.core_oversubscription = shape.core_taper;
  if (model.takes("dimensions")) {
    network.dimensions = own.dimensions;
  }
  if (shape.leaf_taper > 1 && model.takes("spine_ports")) {
    network.nodes_per_leaf = std::max(LeafLayout(with_defaults(cluster)).most_nodes(shape.leaf_taper), 1);
  }
  return network;
}

}  // namespace fabricsim
