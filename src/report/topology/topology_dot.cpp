#include "report/topology/topology_dot.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "core/format.hpp"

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
  return kind >= LinkKind::nic ? "#2b6cb0" : "#777777";
}

class DotGraph {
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

std::string device_id(int node, const NodeDevice& device) { return fmt::format("node {} {}", node, device.name()); }

std::string_view device_fill(const NodeDevice& device) {
  if (device.kind == DeviceKind::nic) {
    return network_fill;
  }
  return device.kind == DeviceKind::gpu || device.kind == DeviceKind::nvswitch ? gpu_fill : host_fill;
}

/// From top to bottom: NICs, CPUs and their switches, GPUs, NVSwitches.
void draw_node(DotGraph& drawing, const NodeWiring& wiring, int node) {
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
    if (link.kind == LinkKind::host_memory || from.kind == DeviceKind::host_buffer ||
        (is_sockets && described.pcie.sockets == 1)) {
      continue;
    }
    drawing.box(device_id(node, from), from.name(), device_fill(from));
    drawing.box(device_id(node, to), to.name(), device_fill(to));
    // A pair of links comes with the one toward the socket first.
    const bool from_is_upper = link.kind == LinkKind::nic || link.kind == LinkKind::nvlink;
    const bool is_mesh = link.kind == LinkKind::nvlink && !wiring.has_switch();
    const bool is_level = is_sockets || is_mesh;
    drawing.edge(device_id(node, from_is_upper ? from : to), device_id(node, from_is_upper ? to : from), link.kind,
                 human(link.line_rate), is_level, is_mesh ? std::min(link.line_rate / thinnest, 4.0) : 1);
  }
  drawing.line("}");
}

void draw_domain(DotGraph& drawing, const Fabric& fabric, int node, const std::string& others) {
  const NodePlace& place = fabric.place(node);
  const Node& described = fabric.wiring(place.kind).node();
  if (*described.nvlink_domain == described.gpus) {
    return;
  }
  const std::string id = fmt::format("node {} domain", node);
  const NvlinkNetwork& domains = fabric.nvlink_network();
  const std::optional<int> bundle = domains.bundle_above(node);
  const std::string uplinks =
      bundle ? human(domains.links()[*bundle].link.line_rate) + " for each set of uplinks" : "full rate";
  drawing.box(id, fmt::format("NVLink domains of {} GPUs", *described.nvlink_domain), gpu_fill);
  drawing.edge(device_id(node, {DeviceKind::nvswitch}), id, LinkKind::nvlink_uplinks, uplinks);
  drawing.edge(others, id, LinkKind::nvlink_uplinks, uplinks);
}

/// The topology's own drawing. Below it hang the NICs of each group's first node, and a box for its other nodes.
void draw_network(DotGraph& drawing, const Fabric& fabric, const std::map<int, std::string>& others_by_node) {
  Drawing switches;
  const std::vector<std::vector<BoxId>> boxes = fabric.topology().draw(switches);
  const auto id_of = [](BoxId box) { return fmt::format("switches {}", box); };
  for (BoxId box = 0; box < switches.boxes().size(); ++box) {
    drawing.box(id_of(box), switches.boxes()[box].name(), network_fill);
  }
  for (const auto& [ends, links] : switches.lines()) {
    const Link& link = fabric.healthy_link(links.front());
    drawing.edge(id_of(ends.first), id_of(ends.second), link.kind, human(link.line_rate),
                 switches.boxes()[ends.first].row == switches.boxes()[ends.second].row);
  }
  for (int node = 0; node < fabric.node_count(); ++node) {
    const auto& [first, others] = *std::prev(others_by_node.upper_bound(node));
    const NodeWiring& wiring = fabric.wiring(fabric.place(node).kind);
    const std::string rate = human(*wiring.node().nic_speed);
    for (int nic = 0; nic < wiring.nics(); ++nic) {
      for (const BoxId box : boxes[fabric.topology().access_of({node, nic})]) {
        drawing.edge(id_of(box), node == first ? device_id(node, {DeviceKind::nic, nic}) : others, LinkKind::nic, rate);
      }
    }
  }
}

}  // namespace

std::string topology_dot(const Fabric& fabric) {
  DotGraph drawing;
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
  if (fabric.has_network()) {
    draw_network(drawing, fabric, others_by_node);
  }
  return "graph cluster {\n" + drawing.text() + "}\n";
}

}  // namespace fabricsim
