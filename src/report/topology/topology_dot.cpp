#include "report/topology/topology_dot.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "core/format.hpp"
#include "fabric/inventory.hpp"

namespace fabricsim {
namespace {

std::string dot_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') {
      quoted += '\\';
    }
    quoted += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
  }
  return quoted + '"';
}

std::string_view link_colour(LinkKind kind) {
  if (kind == LinkKind::nvlink || kind == LinkKind::nvlink_uplinks || kind == LinkKind::cpu_nvlink) {
    return "#3a8a2e";
  }
  return kind >= LinkKind::leaf_uplinks ? "#2b6cb0" : "#777777";
}

class Drawing {
 public:
  void box(const std::string& id, const std::string& label, std::string_view fill) {
    if (boxes_.insert(id).second) {
      line(fmt::format("{} [label={}, fillcolor=\"{}\"];", dot_string(id), dot_string(label), fill));
    }
  }

  /// `upper` is drawn above `lower`. Of many equal links, only the first is labelled.
  void edge(const std::string& upper, const std::string& lower, LinkKind kind, const std::string& label,
            bool is_level = false, double width = 1) {
    if (edges_.insert(std::minmax(upper, lower)).second) {
      const bool is_first = labels_.emplace(kind, label).second;
      line(fmt::format("{} -- {} [color=\"{}\", fontcolor=\"{}\", penwidth={:.2g}{}{}];", dot_string(upper),
                       dot_string(lower), link_colour(kind), link_colour(kind), width,
                       is_first ? ", label=" + dot_string(" " + label) : "", is_level ? ", constraint=false" : ""));
    }
  }

  void line(const std::string& text) { text_ += "  " + text + "\n"; }
  const std::string& text() const { return text_; }

 private:
  std::string text_;
  std::set<std::string> boxes_;
  std::set<std::pair<std::string, std::string>> edges_;
  std::set<std::pair<LinkKind, std::string>> labels_;
};

constexpr std::string_view gpu_fill = "#d9f0d3";
constexpr std::string_view host_fill = "#eeeeee";
constexpr std::string_view network_fill = "#d6e6f7";

std::string device_id(int node, const std::string& device) { return fmt::format("node {} {}", node, device); }

std::string_view device_fill(const std::string& device) {
  if (device.starts_with("NIC")) {
    return network_fill;
  }
  return device.starts_with("GPU") || device == "NVSwitch" ? gpu_fill : host_fill;
}

/// From top to bottom: NICs, CPUs and their switches, GPUs, NVSwitches.
void draw_node(Drawing& drawing, const NodeWiring& wiring, int node) {
  const Node& described = wiring.node();
  drawing.line(fmt::format("subgraph cluster_node_{} {{", node));
  drawing.line(fmt::format("label={}; labelloc=b;",
                           dot_string(fmt::format("node {}: {} x {}", node, described.gpus, described.gpu.name))));
  Bandwidth thinnest = described.gpu.nvlink.total;
  for (const NodeLink& inside : wiring.links()) {
    thinnest = inside.link.kind == LinkKind::nvlink ? std::min(thinnest, inside.link.line_rate) : thinnest;
  }
  for (const auto& [link, from, to] : wiring.links()) {
    const bool is_sockets = link.kind == LinkKind::socket_link;
    if (link.kind == LinkKind::host_memory || link.kind == LinkKind::host_staging ||
        (is_sockets && described.pcie.sockets == 1)) {
      continue;
    }
    drawing.box(device_id(node, from), from, device_fill(from));
    drawing.box(device_id(node, to), to, device_fill(to));
    // A pair of links comes with the one toward the socket first.
    const bool from_is_upper = link.kind == LinkKind::nic || link.kind == LinkKind::nvlink;
    const bool is_mesh = link.kind == LinkKind::nvlink && !wiring.has_switch();
    const bool is_level = is_sockets || is_mesh;
    drawing.edge(device_id(node, from_is_upper ? from : to), device_id(node, from_is_upper ? to : from), link.kind,
                 human(link.line_rate), is_level, is_mesh ? std::min(link.line_rate / thinnest, 4.0) : 1);
  }
  drawing.line("}");
}

void draw_domain(Drawing& drawing, const Fabric& fabric, int node, const std::string& others) {
  const NodePlace& place = fabric.place(node);
  const Node& described = fabric.wiring(place.kind).node();
  if (*described.nvlink_domain == described.gpus) {
    return;
  }
  const std::string id = device_id(node, "domain");
  const std::string uplinks =
      place.nvlink_leaf < 0
          ? "full rate"
          : human(fabric.healthy_link(fabric.nvlink_leaf_uplink(place.nvlink_leaf)).line_rate) + " an NVLink leaf";
  drawing.box(id, fmt::format("NVLink domains of {} GPUs", *described.nvlink_domain), gpu_fill);
  drawing.edge(device_id(node, "NVSwitch"), id, LinkKind::nvlink_uplinks, uplinks);
  drawing.edge(others, id, LinkKind::nvlink_uplinks, uplinks);
}

void draw_network(Drawing& drawing, const Fabric& fabric, const std::map<int, std::string>& others_by_node) {
  const SwitchNetwork& network = fabric.network();
  const Inventory parts = inventory_of(fabric);
  std::set<int> drawn;
  for (const auto& [node, others] : others_by_node) {
    for (int nic = 0; nic < fabric.wiring(fabric.place(node).kind).nics(); ++nic) {
      const int leaf = network.leaf_of(node, nic);
      const std::string id = fmt::format("leaf {}", leaf);
      const std::string rate = human(*fabric.wiring(fabric.place(node).kind).node().nic_speed);
      drawn.insert(leaf);
      drawing.box(id, id, network_fill);
      drawing.edge(id, device_id(node, fmt::format("NIC {}", nic)), LinkKind::leaf_uplinks, rate);
      if (!others.empty()) {
        drawing.edge(id, others, LinkKind::leaf_uplinks, rate);
      }
    }
  }
  if (network.leaves().size() == 1) {
    return;
  }
  const auto uplinks = [&](LinkId link) { return human(fabric.healthy_link(link).line_rate); };
  drawing.box(
      "spines",
      network.is_dragonfly() ? "links within each group" : "spine switches: " + with_commas(parts.spine_switches),
      network_fill);
  for (const int leaf : drawn) {
    drawing.edge("spines", fmt::format("leaf {}", leaf), LinkKind::spine_uplinks, uplinks(fabric.leaf_uplink(leaf)));
  }
  if (const Count more = std::ssize(network.leaves()) - std::ssize(drawn); more > 0) {
    drawing.box("leaves", "more leaves: " + with_commas(more), network_fill);
    drawing.edge("spines", "leaves", LinkKind::spine_uplinks, uplinks(fabric.leaf_uplink(0)));
    if (const std::string& others = others_by_node.rbegin()->second; !others.empty()) {
      drawing.edge("leaves", others, LinkKind::spine_uplinks, uplinks(fabric.leaf_uplink(0)));
    }
  }
  if (!network.pods().empty()) {
    drawing.box("core",
                network.is_dragonfly() ? fmt::format("global links between {} groups", network.pods().size())
                                       : "core switches: " + with_commas(parts.core_switches),
                network_fill);
    drawing.edge("core", "spines", LinkKind::global_links, uplinks(fabric.pod_uplink(0)) + " each");
  }
}

}  // namespace

std::string topology_dot(const Fabric& fabric) {
  Drawing drawing;
  drawing.line("graph [fontname=Helvetica, nodesep=0.2, ranksep=0.5];");
  drawing.line("node [shape=box, style=\"rounded,filled\", fontname=Helvetica, fontsize=11];");
  drawing.line("edge [fontname=Helvetica, fontsize=10];");
  std::map<int, std::string> others_by_node;
  int first = 0;
  for (const NodeGroup& group : node_groups(fabric.cluster())) {
    draw_node(drawing, fabric.wiring(fabric.place(first).kind), first);
    std::string& others = others_by_node[first];
    if (group.nodes > 1) {
      others = group.nodes == 2 ? fmt::format("node {}", first + 1)
                                : fmt::format("nodes {} to {}", first + 1, first + group.nodes - 1);
      drawing.box(others, others, host_fill);
      draw_domain(drawing, fabric, first, others);
    }
    first += group.nodes;
  }
  if (fabric.node_count() > 1 && fabric.nic_count() > 0) {
    draw_network(drawing, fabric, others_by_node);
  }
  return "graph cluster {\n" + drawing.text() + "}\n";
}

}  // namespace fabricsim
