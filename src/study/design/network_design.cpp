#include "study/design/network_design.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "fabric/network/topology.hpp"
#include "scenario/keys/cluster_keys.hpp"

namespace fabricsim {
namespace {

/// At 3:1 and 7:1 a switch of 2^n ports gives NICs a whole number of eighths of them.
constexpr std::array leaf_tapers{1, 3, 7};
constexpr std::array upper_tapers{1, 2, 4, 8};
constexpr int most_ports_of_a_nic = 4;
constexpr Bandwidth gigabit_per_second = gigabyte_per_second / 8;

template <class T>
void add_once(std::vector<T>& values, T value) {
  if (std::ranges::count(values, value) == 0) {
    values.push_back(value);
  }
}

/// A torus needs chips that route, so it is a choice only for those who have one.
void fill_choices(DesignChoices& choices, const Cluster& cluster) {
  using enum NetworkTopology;
  const Node node = node_groups(cluster).front().node;
  if (choices.topologies.empty()) {
    choices.topologies = {rail_optimized, fat_tree, rail_only, dragonfly, dragonfly_plus};
    add_once(choices.topologies, cluster.network.topology == torus ? torus : fat_tree);
  }
  if (choices.nics.empty()) {
    for (int nics = node.gpus; nics > 0; nics /= 2) {
      choices.nics.push_back(nics);
    }
    add_once(choices.nics, std::max(1, node.nics.value()));
  }
  if (choices.speeds.empty()) {
    for (const double speed : {100, 200, 400, 800}) {
      choices.speeds.push_back(speed * gigabit_per_second);
    }
    add_once(choices.speeds, node.nic_speed.value());
  }
}

void add_shapes(std::vector<NetworkDesign>& designs, NetworkDesign design) {
  const bool is_tree = design.topology == NetworkTopology::fat_tree;
  for (design.planes = 1; design.planes <= (is_tree ? most_ports_of_a_nic * design.nic.nics : 1); design.planes *= 2) {
    for (const int leaf : leaf_tapers) {
      for (const int spine : upper_tapers) {
        for (const int core : upper_tapers) {
          designs.push_back({design.nic, design.topology, design.planes, leaf, spine, core});
        }
      }
    }
  }
}

/// Writes keys of one section of a cluster as a setting would, and notes what it wrote.
struct SectionEditor {
  Keys keys;
  std::string path;
  KeyValues& written;

  Slot& slot(std::string_view name) const { return *std::ranges::find(keys, name, &Key::name)->slot; }

  /// Says nothing where the job has that value, and it is the usual one.
  void set(std::string_view name, const std::string& text, const std::string& usual = "") const {
    if (text != usual || slot(name).print() != usual) {
      slot(name).parse(text);
      written.emplace_back(fmt::format("{}.{}", path, name), text);
    }
  }

  void clear(std::string_view name) const {
    if (slot(name).is_scalar() ? slot(name).is_set() : slot(name).size() > 0) {
      slot(name).reset();
      written.emplace_back(fmt::format("{}.{}", path, name), "null");
    }
  }
};

}  // namespace

std::vector<NetworkDesign> network_designs(const Cluster& cluster, DesignChoices choices) {
  fill_choices(choices, with_defaults(cluster));
  std::vector<NetworkDesign> designs;
  for (const int nics : choices.nics) {
    for (const Bandwidth speed : choices.speeds) {
      for (const NetworkTopology topology : choices.topologies) {
        add_shapes(designs, {{nics, speed}, topology});
      }
    }
  }
  return designs;
}

std::pair<Cluster, KeyValues> with_network(Cluster cluster, const NetworkDesign& design) {
  KeyValues settings;
  const SectionEditor whole{keys_of(cluster), "cluster", settings};
  const SectionEditor network{whole.slot("network").keys(), "cluster.network", settings};
  const auto equip = [&](Node& node, const std::string& path) {
    const SectionEditor editor{keys_of(node), path, settings};
    editor.set("nics", std::to_string(design.nic.nics));
    editor.set("nic_speed", fmt::format("{}Gb/s", design.nic.speed / gigabit_per_second));
  };
  if (cluster.node) {
    equip(*cluster.node, "cluster.node");
  }
  for (std::size_t group = 0; group < cluster.groups.size(); ++group) {
    equip(cluster.groups[group].node, fmt::format("cluster.groups.{}.node", group));
  }
  whole.clear("degraded");
  network.set("topology", std::string(name_of(design.topology)));
  network.set("planes", std::to_string(design.planes), "1");
  network.set("oversubscription", std::to_string(design.leaf_taper), "1");
  network.set("spine_oversubscription", std::to_string(design.spine_taper), "1");
  network.set("core_oversubscription", std::to_string(design.core_taper), "1");
  network.set("sharp", design.nic.sharp ? "true" : "false", "false");
  for (const char* name :
       {"ports_per_nic", "switch_ports", "spine_ports", "uplink_speed", "nodes_per_pod", "spines_per_pod", "links"}) {
    network.clear(name);
  }
  if (design.topology != NetworkTopology::torus) {
    network.clear("dimensions");
  }
  if (design.leaf_taper == 1 || design.topology == NetworkTopology::dragonfly) {
    network.clear("nodes_per_leaf");
  } else {
    cluster.network.nodes_per_leaf.reset();
    network.set("nodes_per_leaf", std::to_string(nodes_that_fill_a_leaf(with_defaults(cluster))));
  }
  return {std::move(cluster), std::move(settings)};
}

}  // namespace fabricsim
