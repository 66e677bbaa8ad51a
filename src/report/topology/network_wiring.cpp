#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "report/topology/wiring.hpp"

namespace fabricsim::chart {
namespace {

/// One row of like parts, `per_box` to a box.
struct Tier {
  std::size_t first_box = 0;
  Count per_box = 1;

  std::size_t box_of(Count part) const { return first_box + part / per_box; }
};

class NetworkLayout {
 public:
  explicit NetworkLayout(const Fabric& fabric) : fabric_(fabric) {
    const bool has_network = fabric.nic_count() > 0;
    const Tier leaves = has_network ? add_switches() : Tier{};
    const Tier nodes = add_tier("node", "nodes", fabric.node_count(), ceil_div(fabric.node_count(), most_boxes));
    for (int node = 0; node < fabric.node_count(); ++node) {
      const NodePlace& place = fabric.place(node);
      const NodeWiring& inside = fabric.wiring(place.kind);
      for (int nic = 0; nic < inside.nics(); ++nic) {
        connect(leaves.box_of(fabric.network().leaf_of(node, nic)), nodes.box_of(node),
                place.first_link + inside.nic_out(nic), place.first_link + inside.nic_in(nic));
      }
    }
    add_domains(nodes);
  }

  Wiring finish() && {
    for (auto& [ends, links] : wires_) {
      drawn_.wires.push_back({ends.first, ends.second, std::move(links)});
    }
    return std::move(drawn_);
  }

 private:
  static constexpr Count most_boxes = 8;
  static constexpr double width = 16;

  Tier add_tier(std::string_view one, std::string_view many, Count parts, Count per_box) {
    const Tier tier{drawn_.boxes.size(), per_box};
    const double step = width / static_cast<double>(ceil_div(parts, per_box));
    for (Count first = 0; first < parts; first += per_box) {
      const Count last = std::min(first + per_box, parts) - 1;
      const std::string kind(last > first ? many : one);
      const std::string index = last > first ? fmt::format("{}-{}", first, last) : std::to_string(first);
      const double start = step * static_cast<double>(drawn_.boxes.size() - tier.first_box);
      drawn_.boxes.push_back(
          {kind, index, fmt::format("{} {}", kind, index), rows_, {start + 0.06, start + step - 0.06}});
    }
    ++rows_;
    return tier;
  }

  std::size_t add_wide_box(const std::string& name) {
    drawn_.boxes.push_back({name, "", name, rows_++, {0.06, width - 0.06}});
    return drawn_.boxes.size() - 1;
  }

  void connect(std::size_t upper, std::size_t lower, LinkId up, LinkId down) {
    std::vector<LinkId>& links = wires_[{upper, lower}];
    links.insert(links.end(), {up, down});
  }

  /// Returns the leaves.
  Tier add_switches() {
    const SwitchNetwork& network = fabric_.network();
    const Count leaf_count = std::ssize(network.leaves());
    const Count pod_count = std::ssize(network.pods());
    Tier spines{0, 1};
    if (pod_count > 0) {
      const bool is_dragonfly = network.is_dragonfly();
      const std::size_t core = add_wide_box(is_dragonfly ? "global links" : "core switches");
      spines = add_tier(is_dragonfly ? "group" : "pod", is_dragonfly ? "groups" : "pods", pod_count,
                        ceil_div(pod_count, most_boxes));
      for (int pod = 0; pod < pod_count; ++pod) {
        connect(core, spines.box_of(pod), fabric_.pod_uplink(pod), fabric_.pod_uplink(pod) + 1);
      }
    } else if (leaf_count > 1) {
      add_wide_box(network.is_dragonfly() ? "links between the leaves" : "spine switches");
    }
    // Each rail is drawn while they are few, and after that whole blocks of rails share a box.
    const Count per_box =
        leaf_count <= 2 * most_boxes ? 1 : round_up(ceil_div(leaf_count, most_boxes), network.rails());
    const Tier leaves = add_tier("leaf", "leaves", leaf_count, per_box);
    for (int leaf = 0; leaf_count > 1 && leaf < leaf_count; ++leaf) {
      connect(spines.box_of(pod_count > 0 ? network.pod_of_leaf(leaf) : 0), leaves.box_of(leaf),
              fabric_.leaf_uplink(leaf), fabric_.leaf_uplink(leaf) + 1);
    }
    return leaves;
  }

  /// NVSwitches that join several nodes: a domain, or one of its NVLink leaves.
  void add_domains(const Tier& nodes) {
    std::map<std::pair<int, int>, std::vector<int>> members;
    for (int node = 0; node < fabric_.node_count(); ++node) {
      const NodePlace& place = fabric_.place(node);
      if (const Node& described = fabric_.wiring(place.kind).node(); described.nvlink_domain > described.gpus) {
        members[{place.domain, place.nvlink_leaf}].push_back(node);
      }
    }
    if (members.empty()) {
      return;
    }
    const bool has_leaves = fabric_.nvlink_leaf_count() > 0;
    const Tier switches =
        add_tier(has_leaves ? "NVLink leaf" : "NVLink domain", has_leaves ? "NVLink leaves" : "NVLink domains",
                 std::ssize(members), ceil_div(std::ssize(members), most_boxes));
    const std::size_t spines = has_leaves ? add_wide_box("NVLink spines of each domain") : 0;
    Count index = 0;
    for (const auto& [place, inside] : members) {
      const std::size_t box = switches.box_of(index++);
      for (const int node : inside) {
        const LinkId first = fabric_.place(node).first_link;
        const NodeWiring& wiring = fabric_.wiring(fabric_.place(node).kind);
        for (int gpu = 0; gpu < wiring.gpus(); ++gpu) {
          connect(nodes.box_of(node), box, first + wiring.port_out(gpu), first + wiring.port_in(gpu));
        }
      }
      if (const int leaf = place.second; leaf >= 0) {
        connect(box, spines, fabric_.nvlink_leaf_uplink(leaf), fabric_.nvlink_leaf_uplink(leaf) + 1);
      }
    }
  }

  const Fabric& fabric_;
  Wiring drawn_;
  std::map<std::pair<std::size_t, std::size_t>, std::vector<LinkId>> wires_;
  int rows_ = 0;
};

}  // namespace

Wiring network_wiring(const Fabric& fabric) { return NetworkLayout(fabric).finish(); }

}  // namespace fabricsim::chart
