#include "fabric/network/topologies/torus/torus.hpp"

#include <algorithm>
#include <cmath>

#include "core/format.hpp"
#include "core/limits.hpp"
#include "fabric/network/topologies/topologies.hpp"

namespace fabricsim {
namespace {

/// Three factors that are as even as can be, the least first.
std::vector<int> even_dimensions(int nodes) {
  std::vector<int> best{1, 1, nodes};
  for (int x = 1; x * x * x <= nodes; ++x) {
    for (int y = x; nodes % x == 0 && x * y * y <= nodes; ++y) {
      if (const int z = nodes / x / y; x * y * z == nodes && x + y + z < best[0] + best[1] + best[2]) {
        best = {x, y, z};
      }
    }
  }
  return best;
}

}  // namespace

void fill_torus(Cluster& cluster) {
  std::vector<int>& dimensions = cluster.network.dimensions;
  const std::string key = "cluster.network.dimensions";
  if (cluster.network.sharp) {
    throw InputError("cluster.network.sharp", "a torus has no switches that could reduce; set it to false");
  }
  if (dimensions.empty()) {
    dimensions = even_dimensions(cluster.nodes);
  }
  if (dimensions.size() != 2 && dimensions.size() != 3) {
    throw InputError(
        key, fmt::format("has {}; give two or three, as in [4, 4, 8]", counted(std::ssize(dimensions), "size")));
  }
  double places = 1;
  for (const int size : dimensions) {
    places *= size;
  }
  if (places > limits::gpus) {
    throw InputError(key, fmt::format("makes more than the limit of {} nodes", with_commas(limits::gpus)));
  }
  if (places < cluster.nodes) {
    throw InputError(key, fmt::format("holds {}, and cluster.nodes is {}; make the two agree",
                                      counted(std::llround(places), "node"), with_commas(cluster.nodes)));
  }
}

std::unique_ptr<Topology> make_torus(const Cluster& cluster, LinkId first_link) {
  return std::make_unique<Torus>(cluster, first_link);
}

Torus::Torus(const Cluster& cluster, LinkId first_link)
    : Topology(first_link),
      nodes_(cluster.nodes),
      copper_nodes_(copper_nodes_of(cluster)),
      router_latency_(network_switch(cluster).latency) {
  char name = 'x';
  for (const int size : cluster.network.dimensions) {
    if (size > 1) {
      axes_.push_back({name, size, places_});
    }
    places_ *= size;
    ++name;
  }
  std::vector<Bandwidth> rates;
  for (const NodeGroup& group : node_groups(cluster)) {
    rates.insert(rates.end(), group.nodes, *group.node.nic_speed * *group.node.nics);
  }
  // A router whose node has no NIC, or that has no node, still passes traffic on.
  rates.resize(places_);
  std::ranges::replace(rates, Bandwidth{}, fastest_nic(cluster) * most_nics(cluster));
  std::vector<double> speeds(places_, 1);
  degraded_switches(cluster, SwitchLevel::spine, 0);
  for (const auto& [node, speed] : degraded_switches(cluster, SwitchLevel::leaf, places_)) {
    speeds[node] = speed;
    if (speed <= 0) {
      failed_.resize(places_);
      failed_[node] = true;
    }
  }
  const double efficiency = network_efficiency(cluster);
  for (int node = 0; node < places_; ++node) {
    for (const Axis& axis : axes_) {
      const Bandwidth rate = std::min(rates[node], rates[axis.next(node)]) / (2 * static_cast<double>(axes_.size()));
      own_links().add(
          {{LinkKind::torus_link, rate, rate * efficiency}, 1, std::min(speeds[node], speeds[axis.next(node)])});
    }
  }
}

std::string Torus::link_name(LinkId link) const {
  const int bundle = links().bundle_of(link);
  const int node = bundle / static_cast<int>(axes_.size());
  const Axis& axis = axes_[bundle % axes_.size()];
  return links().name(link, fmt::format("node {}", node), fmt::format("node {}", axis.next(node))) +
         fmt::format(" along {}", axis.name);
}

/// The narrowest cut across one axis, which meets each ring twice.
Bandwidth Torus::bisection(std::span<const Halves> halves) const {
  Halves all;
  for (const Halves& node : halves) {
    all = {all[0] + node[0], all[1] + node[1]};
  }
  Bandwidth narrowest = std::min(all[0], all[1]);
  for (std::size_t index = 0; index < axes_.size(); ++index) {
    const Axis& axis = axes_[index];
    Bandwidth cut;
    for (int node = 0; node < places_; ++node) {
      const Bundle& link = links()[bundle_of(node, index)];
      const int after = axis.position(node) + 1;
      cut += after == axis.size / 2 || after == axis.size ? link.link.line_rate * link.speed : Bandwidth{};
    }
    narrowest = std::min(narrowest, cut);
  }
  return narrowest;
}

/// Copper joins the nodes of a cube, and fibre the cubes, as in Google's TPU pods.
void Torus::add_parts(Inventory& parts) const {
  const auto side = static_cast<int>(std::pow(copper_nodes_, 1 / static_cast<double>(axes_.size())) + 1e-9);
  for (int node = 0; node < places_; ++node) {
    for (std::size_t index = 0; index < axes_.size(); ++index) {
      const int after = axes_[index].position(node) + 1;
      parts.add(CableLot{"node to node", links()[bundle_of(node, index)].link.line_rate,
                         after % side != 0 && after < axes_[index].size, true, 1});
    }
  }
}

/// A ring for each axis, in which a box is a slice of the torus.
std::vector<std::vector<BoxId>> Torus::draw(Drawing& drawing) const {
  std::vector<std::vector<BoxId>> boxes(places_);
  for (std::size_t index = 0; index < axes_.size(); ++index) {
    const Axis& axis = axes_[index];
    const std::string name = fmt::format("{} =", axis.name);
    const Drawing::Row row = drawing.add_row(name, name, axis.size, ceil_div(axis.size, 2 * Drawing::most_boxes));
    drawing.add_gap();
    for (int node = 0; node < places_; ++node) {
      boxes[node] = {row.box_of(axis.position(node))};
      drawing.connect(boxes[node].front(), row.box_of(axis.position(axis.next(node))),
                      links().links_of(bundle_of(node, index)));
    }
  }
  return boxes;
}

std::string Torus::description() const {
  std::vector<std::string> sizes;
  sizes.reserve(axes_.size());
  for (const Axis& axis : axes_) {
    sizes.push_back(std::to_string(axis.size));
  }
  return fmt::format(" of {} nodes, {} links on each", join(sizes, " x "), 2 * axes_.size());
}

std::vector<std::string> Torus::cautions() const {
  if (nodes_ == places_) {
    return {};
  }
  return {
      fmt::format("The torus has {} places, and the nodes fill only the first {}, along x first. Set cluster.nodes or "
                  "cluster.network.dimensions so that the two agree.",
                  with_commas(places_), with_commas(nodes_))};
}

}  // namespace fabricsim
