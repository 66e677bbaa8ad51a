#include "fabric/network/drawing.hpp"

#include <algorithm>

#include "fabric/fabric.hpp"

namespace fabricsim {
namespace {

/// NVSwitches that join several nodes: a domain, or one of its NVLink leaves.
void draw_domains(Drawing& drawing, const Fabric& fabric, const Drawing::Row& nodes) {
  const NvlinkNetwork& domains = fabric.nvlink_network();
  std::map<std::pair<int, std::optional<int>>, std::vector<int>> members;
  for (int node = 0; node < fabric.node_count(); ++node) {
    const NodePlace& place = fabric.place(node);
    if (const Node& described = fabric.wiring(place.kind).node(); described.nvlink_domain > described.gpus) {
      members[{place.domain, domains.bundle_above(node)}].push_back(node);
    }
  }
  if (members.empty()) {
    return;
  }
  const bool has_leaves = domains.links().size() > 0;
  const Drawing::Row switches =
      drawing.add_row(has_leaves ? "NVLink leaf" : "NVLink domain", has_leaves ? "NVLink leaves" : "NVLink domains",
                      std::ssize(members), ceil_div(std::ssize(members), Drawing::most_boxes));
  const BoxId spines = has_leaves ? drawing.add_wide_box("NVLink spines of each domain") : 0;
  Count index = 0;
  for (const auto& [place, inside] : members) {
    const BoxId box = switches.box_of(index++);
    for (const int node : inside) {
      const LinkId first = fabric.place(node).first_link;
      const NodeWiring& wiring = fabric.wiring(fabric.place(node).kind);
      for (int gpu = 0; gpu < wiring.gpus(); ++gpu) {
        drawing.connect(nodes.box_of(node), box, {first + wiring.port_out(gpu), first + wiring.port_in(gpu)});
      }
    }
    if (const std::optional<int> bundle = place.second) {
      drawing.connect(box, spines, domains.links().links_of(*bundle));
    }
  }
}

}  // namespace

Drawing::Row Drawing::add_row(std::string_view one, std::string_view many, Count parts, Count per_box) {
  const Row row{boxes_.size(), per_box};
  const double step = 1 / static_cast<double>(ceil_div(parts, per_box));
  for (Count first = 0; first < parts; first += per_box) {
    const Count last = std::min(first + per_box, parts) - 1;
    const double start = step * static_cast<double>(boxes_.size() - row.first);
    boxes_.push_back({std::string(last > first ? many : one),
                      last > first ? fmt::format("{}-{}", first, last) : std::to_string(first), rows_, start,
                      start + step});
  }
  ++rows_;
  return row;
}

BoxId Drawing::add_wide_box(const std::string& name) {
  boxes_.push_back({name, "", rows_++});
  return boxes_.size() - 1;
}

void Drawing::rename(BoxId box, std::string kind, std::string index) {
  boxes_[box].kind = std::move(kind);
  boxes_[box].index = std::move(index);
}

void Drawing::connect(BoxId upper, BoxId lower, Duplex links) {
  if (upper == lower) {
    return;
  }
  std::vector<LinkId>& line = lines_[{upper, lower}];
  line.insert(line.end(), {links.out, links.in});
}

Drawing drawing_of(const Fabric& fabric) {
  Drawing drawing;
  const Topology& topology = fabric.topology();
  const auto boxes = fabric.nic_count() > 0 ? topology.draw(drawing) : std::vector<std::vector<BoxId>>();
  const Drawing::Row nodes =
      drawing.add_row("node", "nodes", fabric.node_count(), ceil_div(fabric.node_count(), Drawing::most_boxes));
  for (int node = 0; node < fabric.node_count(); ++node) {
    for (int nic = 0; nic < fabric.wiring(fabric.place(node).kind).nics(); ++nic) {
      for (const BoxId box : boxes[topology.access_of({node, nic})]) {
        drawing.connect(box, nodes.box_of(node), fabric.nic_links({node, nic}));
      }
    }
  }
  draw_domains(drawing, fabric, nodes);
  return drawing;
}

}  // namespace fabricsim
