#include "fabric/network/topologies/topologies.hpp"

#include <algorithm>

#include "fabric/network/topologies/joined_sites.hpp"

namespace fabricsim {
namespace {

constexpr std::string_view dragonfly_keys =
    "planes ports_per_nic uplink_speed nodes_per_leaf nodes_per_pod oversubscription spine_oversubscription";
constexpr std::string_view spine_keys =
    "planes ports_per_nic uplink_speed nodes_per_leaf nodes_per_pod oversubscription spine_oversubscription "
    "spine_ports spines_per_pod";
constexpr std::string_view tree_keys =
    "planes ports_per_nic uplink_speed nodes_per_leaf nodes_per_pod oversubscription spine_oversubscription "
    "spine_ports spines_per_pod core_oversubscription";

constexpr std::array topology_models{
    TopologyModel{NetworkTopology::rail_optimized, fill_fat_tree, make_fat_tree, tree_keys, is_clos | on_offer},
    TopologyModel{NetworkTopology::fat_tree, fill_fat_tree, make_fat_tree, tree_keys,
                  is_clos | on_offer | offered_in_planes},
    TopologyModel{NetworkTopology::rail_only, fill_fat_tree, make_fat_tree, tree_keys, on_offer},
    TopologyModel{NetworkTopology::single_switch, fill_single_switch, make_single_switch,
                  "planes ports_per_nic nodes_per_leaf nodes_per_pod", is_clos},
    TopologyModel{NetworkTopology::dragonfly, fill_dragonfly, make_dragonfly, dragonfly_keys, on_offer},
    TopologyModel{NetworkTopology::dragonfly_plus, fill_dragonfly_plus, make_dragonfly_plus, spine_keys, on_offer},
    TopologyModel{NetworkTopology::torus, fill_torus, make_torus, "dimensions", on_offer_to_owners},
    TopologyModel{NetworkTopology::graph, fill_graph, make_graph, "links spine_ports"},
};
static_assert(topology_models.size() == names_of(NetworkTopology{}).size());

}  // namespace

bool TopologyModel::takes(std::string_view key) const { return std::ranges::count(split(keys, ' '), key) > 0; }

const TopologyModel& model_of(NetworkTopology topology) {
  return *std::ranges::find(topology_models, topology, &TopologyModel::name);
}

void fill_network(Cluster& cluster) {
  if (cluster.site_count() > 1) {
    if (cluster.network.topology == NetworkTopology::graph) {
      throw InputError("cluster.sites", "cannot divide a graph; write the long links into it, with their latency");
    }
    // Every site is built as the largest.
    const std::vector<int> bounds = site_bounds(cluster);
    std::size_t end = 1;
    for (std::size_t site = 2; site < bounds.size(); ++site) {
      end = bounds[site] - bounds[site - 1] > bounds[end] - bounds[end - 1] ? site : end;
    }
    Cluster largest = site_alone(cluster, bounds[end - 1], bounds[end]);
    fill_network(largest);
    cluster.network = largest.network;
    return;
  }
  Network& network = cluster.network;
  const NetworkKind& kind = network_kind(cluster);
  const NetworkSwitchKind& chip = network_switch(cluster);
  if (network.sharp && !chip.sharp) {
    throw InputError("cluster.network.sharp",
                     fmt::format("{} switches of {:g} Gb/s cannot reduce; SHARP needs InfiniBand EDR or later",
                                 network.kind, chip.speed.value() * 8 / 1e9));
  }
  network.routing = network.routing.value_or(kind.routing);
  network.latency = network.latency.value_or(kind.latency);
  network.switch_ports = network.switch_ports.value_or(chip.ports);
  model_of(network.topology).fill(cluster);
  refuse_other_keys(network);
}

std::unique_ptr<Topology> make_topology(const Cluster& cluster, LinkId first_link) {
  if (cluster.site_count() > 1) {
    return std::make_unique<JoinedSites>(cluster, first_link);
  }
  return model_of(cluster.network.topology).make(cluster, first_link);
}

bool can_block(const Cluster& cluster) {
  const Network& network = cluster.network;
  return cluster.site_count() > 1 || !model_of(network.topology).has(is_clos) || network.routing != Routing::adaptive ||
         std::max({network.oversubscription, network.spine_oversubscription, network.core_oversubscription}) > 1;
}

Network without_bottlenecks(Network network) {
  network.topology = NetworkTopology::single_switch;
  network.planes = 1;
  network.ports_per_nic = network.spine_ports = network.spines_per_pod = std::nullopt;
  network.nodes_per_leaf = network.nodes_per_pod = std::nullopt;
  network.uplink_speed.reset();
  network.oversubscription = network.spine_oversubscription = network.core_oversubscription = 1;
  network.dimensions.clear();
  network.links.clear();
  network.routing = Routing::adaptive;
  return network;
}

}  // namespace fabricsim
