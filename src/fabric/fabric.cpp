#include "fabric/fabric.hpp"

#include <algorithm>

#include "core/format.hpp"
#include "core/limits.hpp"

namespace fabricsim {
namespace {

/// Checks the size before anything is built to it.
Cluster within_limits(Cluster cluster) {
  const Count nics = most_nics(cluster);
  if (nics * cluster.nodes > limits::nics) {
    throw InputError("cluster.nodes", fmt::format("makes {} NICs; the limit is {}", with_commas(nics * cluster.nodes),
                                                  with_commas(limits::nics)));
  }
  return cluster;
}

}  // namespace

Fabric::Fabric(const Cluster& cluster) : cluster_(within_limits(with_defaults(cluster))) {
  places_.reserve(cluster_.nodes);
  for (const NodeGroup& group : node_groups(cluster_)) {
    add_nodes(group);
  }
  join_domains();
  const std::vector<int> sites = site_bounds(cluster_);
  for (int node = sites[1]; node < node_count(); ++node) {
    places_[node].site = static_cast<int>(std::ranges::upper_bound(sites, node) - sites.begin()) - 1;
  }
  topology_ = make_topology(cluster_, nvlink_network_.links().end_link());
  for (int nic = 1; nic < most_nics(cluster_); ++nic) {
    has_planes_ = has_planes_ || topology_->plane_of(nic) != topology_->plane_of(0);
  }
  is_hashed_ = cluster_.network.routing == Routing::ecmp && has_network() && !topology_->is_direct() &&
               std::ranges::any_of(topology_->links().all(), [](const Bundle& bundle) { return bundle.cables > 0; });
  degrade();
}

void Fabric::add_nodes(const NodeGroup& group) {
  const auto kind = static_cast<int>(wirings_.size());
  const NodeWiring& inside = wirings_.emplace_back(group.node, cluster_);
  const auto links = static_cast<int>(inside.links().size());
  if (node_links_ + Count{links} * group.nodes > limits::links) {
    throw InputError("cluster.nodes", fmt::format("makes more than the limit of {} links", with_commas(limits::links)));
  }
  gpu_kinds_.push_back(group.node.gpu);
  variants_.push_back({kind, inside.assign_nics(std::vector<bool>(inside.nics()))});
  const int first = node_count();
  const int end = first + group.nodes;
  first_nodes_.push_back(first);
  const int domain_nodes = *group.node.nvlink_domain / group.node.gpus;
  for (int node = first; node < end; ++node) {
    places_.push_back({.kind = kind,
                       .first_rank = rank_count(),
                       .first_link = node_links_,
                       .first_nic = nic_count_,
                       .domain = node - (node - first) % domain_nodes,
                       .variant = kind,
                       .far_variant = kind});
    node_of_rank_.insert(node_of_rank_.end(), cluster_.gpus_per_node.value_or(inside.gpus()), node);
    node_links_ += links;
    nic_count_ += inside.nics();
  }
}

void Fabric::join_domains() {
  nvlink_network_ = NvlinkNetwork(node_links_);
  for (int end = 1; end <= node_count(); ++end) {
    const NodePlace& last = places_[end - 1];
    if (end - last.domain > 1 && (end == node_count() || places_[end].domain != last.domain)) {
      nvlink_network_.add_domain(last.domain, end, wirings_[last.kind], cluster_);
    }
  }
}

Fabric::LinkInNode Fabric::find_in_node(LinkId link) const {
  const auto first_link = [&](int node) { return places_[node].first_link; };
  const int first_node = *(std::ranges::upper_bound(first_nodes_, link, {}, first_link) - 1);
  const std::vector<NodeLink>& links = wirings_[places_[first_node].kind].links();
  const int offset = link - first_link(first_node);
  const auto count = static_cast<int>(links.size());
  return {first_node + offset / count, &links[offset % count]};
}

const Bundle& Fabric::bundle_of(LinkId link) const {
  return (is_in_network(link) ? topology_->links() : nvlink_network_.links()).at_link(link);
}

Duplex Fabric::nic_links(Nic nic) const {
  const NodePlace& owner = places_[nic.node];
  const NodeWiring& inside = wirings_[owner.kind];
  return {owner.first_link + inside.nic_out(nic.index), owner.first_link + inside.nic_in(nic.index)};
}

const Link& Fabric::healthy_link(LinkId link) const {
  return is_inside_node(link) ? find_in_node(link).link->link : bundle_of(link).link;
}

Bandwidth Fabric::capacity(LinkId link) const {
  if (!is_inside_node(link)) {
    return bundle_of(link).link.capacity * bundle_of(link).speed;
  }
  const auto slowed = link_speeds_.find(link);
  return healthy_link(link).capacity * (slowed == link_speeds_.end() ? 1 : slowed->second);
}

bool Fabric::can_fill(LinkId link) const {
  if (!is_inside_node(link)) {
    return bundle_of(link).link.can_fill || bundle_of(link).speed < 1;
  }
  if (link_speeds_.contains(link)) {
    return true;
  }
  const LinkInNode found = find_in_node(link);
  const NodePlace& owner = places_[found.node];
  const bool has_other_routes = owner.far_variant != owner.kind;
  return found.link->link.can_fill || has_other_routes;
}

std::string Fabric::link_name(LinkId link) const {
  if (!is_inside_node(link)) {
    return is_in_network(link) ? topology_->link_name(link) : nvlink_network_.link_name(link);
  }
  const auto [node, inside] = find_in_node(link);
  if (inside->link.kind != LinkKind::nic) {
    return fmt::format("node {} {} -> {}", node, inside->from.name(), inside->to.name());
  }
  return inside->to.kind == DeviceKind::nic
             ? fmt::format("node {} {} -> {}", node, inside->to.name(), topology_->access_name())
             : fmt::format("{} -> node {} {}", topology_->access_name(), node, inside->from.name());
}

}  // namespace fabricsim
