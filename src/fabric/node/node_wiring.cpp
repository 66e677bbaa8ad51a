#include "fabric/node/node_wiring.hpp"

#include <algorithm>
#include <map>

#include "fabric/dominance.hpp"

namespace fabricsim {

NodeWiring::NodeWiring(const Node& node, const Cluster& cluster)
    : node_(node),
      pcie_(node, cluster, links_),
      matrix_(direct_links(node)),
      gpudirect_(cluster.network.gpudirect && !node.confidential && !socket_rate(cluster)),
      peer_weight_(1 / cluster.library.kernels_on(node.gpu.architecture).pcie_efficiency) {
  add_host_links(cluster);
  add_nvlinks(cluster);
  mark_links_that_cannot_fill();
}

void NodeWiring::add_host_links(const Cluster& cluster) {
  const PcieGeneration& host = pcie_generation(cluster.links, *node_.pcie.generation, "cluster.links.pcie");
  const auto add_for_each_gpu = [&](LinkKind kind, Bandwidth rate) {
    const auto first = static_cast<LinkId>(links_.size());
    for (int gpu = 0; gpu < gpus(); ++gpu) {
      links_.push_back({{kind, rate, rate}, {DeviceKind::host_buffer}, {DeviceKind::gpu, gpu}});
    }
    return first;
  };
  first_staging_ = add_for_each_gpu(LinkKind::host_staging, staging_rate_of(node_, cluster.links));
  if (const std::optional<Bandwidth> rate = socket_rate(cluster)) {
    first_thread_ = add_for_each_gpu(LinkKind::socket_threads, *rate);
  }
  // A NIC that no GPU reaches directly reads and writes host memory, through the root complex.
  for (int nic = 0; nic < nics(); ++nic) {
    bool is_reached = false;
    for (int gpu = 0; gpu < gpus(); ++gpu) {
      is_reached = is_reached || has_gpudirect(gpu, nic);
    }
    if (!is_reached) {
      Bandwidth& capacity = links_[nic_out(nic)].link.capacity;
      capacity = std::min(capacity, host.bandwidth * host.efficiency * cluster.links.staged_nic_efficiency);
      links_[nic_in(nic)].link.capacity = capacity;
    }
  }
}

void NodeWiring::add_nvlinks(const Cluster& cluster) {
  const PeerPorts& ports = node_.gpu.nvlink;
  direct_.assign(gpus(), std::vector<LinkId>(gpus()));
  first_port_ = static_cast<LinkId>(links_.size());
  if (*node_.interconnect >= Interconnect::pcie_switch) {
    return;
  }
  const Bandwidth per_gpu = std::min(ports.total, cluster.nvlink_cap.value_or(ports.total)) / 2;
  double efficiency = has_switch() ? switch_of(node_, cluster.links)->efficiency
                                   : catalog_entry(cluster.links.nvlink, ports.kind, "cluster.links").efficiency;
  if (node_.confidential) {
    efficiency *= cluster.links.confidential.at(node_.gpu.architecture).nvlink_efficiency;
  }
  const auto bundle = [&](int count) {
    const Bandwidth rate = per_gpu * (static_cast<double>(count) / ports.links);
    return Link{LinkKind::nvlink, rate, rate * efficiency};
  };
  for (int from = 0; from < gpus(); ++from) {
    const NodeDevice name{DeviceKind::gpu, from};
    if (has_switch()) {
      links_.push_back({bundle(nvlinks(from, from)), name, {DeviceKind::nvswitch}});
      links_.push_back({bundle(nvlinks(from, from)), {DeviceKind::nvswitch}, name});
    }
    for (int to = 0; to < gpus(); ++to) {
      if (matrix_[from][to] > 0) {
        direct_[from][to] = static_cast<LinkId>(links_.size());
        links_.push_back({bundle(matrix_[from][to]), name, {DeviceKind::gpu, to}});
      }
    }
  }
}

int NodeWiring::nvlinks(int a, int b) const {
  return has_switch() ? node_.gpu.nvlink.links - node_.host_nvlinks : matrix_[a][b];
}

std::vector<LinkId> NodeWiring::nvlinks_of(int gpu) const {
  if (has_switch()) {
    return {port_out(gpu), port_in(gpu)};
  }
  std::vector<LinkId> found;
  for (int peer = 0; peer < gpus(); ++peer) {
    if (matrix_[gpu][peer] > 0) {
      found.insert(found.end(), {direct_[gpu][peer], direct_[peer][gpu]});
    }
  }
  return found;
}

Route NodeWiring::peer_route(int from, int to) const {
  if (has_switch()) {
    return {{port_out(from), 1}, {port_in(to), 1}};
  }
  return matrix_[from][to] > 0 ? Route{{direct_[from][to], 1}} : pcie_peer_route(from, to);
}

Route NodeWiring::pcie_peer_route(int from, int to) const {
  const PcieTree::Device source = pcie_.gpu(from);
  const PcieTree::Device target = pcie_.gpu(to);
  // Unless told otherwise, NCCL trusts a root complex with peer-to-peer traffic only between a lone pair of GPUs.
  const PcieDistance reach =
      node_.pcie.peer_level.value_or(gpus() <= 2 ? PcieDistance::one_socket : PcieDistance::switches);
  const bool is_direct = node_.pcie.peer_to_peer && !node_.confidential && pcie_.distance(source, target) <= reach;
  Route route = is_direct ? pcie_.path(source, target) : pcie_.staged_path(source, pcie_.socket_of(source), target);
  if (!is_direct) {
    route.push_back({first_staging_ + to, 1});
  }
  // A kernel's stores make smaller packets than a copy engine's.
  for (LinkLoad& load : route) {
    if (links_[load.link].link.kind == LinkKind::pcie) {
      load.weight = peer_weight_;
    }
  }
  return route;
}

std::vector<int> NodeWiring::relays(int from, int to) const {
  std::vector<int> found;
  for (int relay = 0; matrix_[from][to] == 0 && relay < gpus(); ++relay) {
    if (matrix_[from][relay] > 0 && matrix_[relay][to] > 0) {
      found.push_back(relay);
    }
  }
  return found;
}

Route NodeWiring::relayed_route(int from, int to) const {
  const std::vector<int> through = relays(from, to);
  if (through.empty()) {
    return peer_route(from, to);
  }
  const auto width = [&](int relay) { return std::min(matrix_[from][relay], matrix_[relay][to]); };
  double total = 0;
  for (const int relay : through) {
    total += width(relay);
  }
  Route route;
  for (const int relay : through) {
    route.push_back({direct_[from][relay], width(relay) / total});
    route.push_back({direct_[relay][to], width(relay) / total});
  }
  return route;
}

bool NodeWiring::has_gpudirect(int gpu, int nic) const {
  const bool is_coherent = links_[pcie_.up(pcie_.gpu(gpu))].link.kind == LinkKind::cpu_nvlink;
  const PcieDistance reach = is_coherent ? PcieDistance::one_socket : PcieDistance::switches;
  return gpudirect_ && (node_.nics_on_gpu || pcie_.distance(pcie_.gpu(gpu), pcie_.nic(nic)) <= reach);
}

Route NodeWiring::with_thread(Route route, int gpu) const {
  if (first_thread_) {
    route.push_back({*first_thread_ + gpu, 1});
  }
  return route;
}

bool NodeWiring::is_staged(const Route& route) const {
  return std::ranges::any_of(
      route, [&](const LinkLoad& load) { return links_[load.link].link.kind == LinkKind::host_staging; });
}

Route NodeWiring::route_to_nic(int gpu, int nic) const {
  if (node_.nics_on_gpu && gpudirect_) {
    return {{nic_out(nic), 1}};
  }
  const PcieTree::Device from = pcie_.gpu(gpu);
  const PcieTree::Device to = pcie_.nic(nic);
  return has_gpudirect(gpu, nic) ? pcie_.path(from, to)
                                 : with_thread(pcie_.staged_path(from, pcie_.socket_of(from), to), gpu);
}

Route NodeWiring::route_from_nic(int nic, int gpu) const {
  if (node_.nics_on_gpu && gpudirect_) {
    return {{nic_in(nic), 1}};
  }
  const PcieTree::Device from = pcie_.nic(nic);
  const PcieTree::Device to = pcie_.gpu(gpu);
  return has_gpudirect(gpu, nic) ? pcie_.path(from, to)
                                 : with_thread(pcie_.staged_path(from, pcie_.socket_of(to), to), gpu);
}

Route NodeWiring::route_to_host(int gpu) const {
  const PcieTree::Device socket = pcie_.socket_of(pcie_.gpu(gpu));
  Route route = pcie_.path(pcie_.gpu(gpu), socket);
  route.push_back({pcie_.memory(socket), 1});
  return route;
}

Route NodeWiring::route_from_host(int gpu) const {
  const PcieTree::Device socket = pcie_.socket_of(pcie_.gpu(gpu));
  Route route = pcie_.path(socket, pcie_.gpu(gpu));
  route.push_back({pcie_.memory(socket), 1});
  return route;
}

NicAssignment NodeWiring::assign_nics(const std::vector<bool>& failed) const {
  std::map<std::vector<int>, std::vector<int>> gpus_by_nearest;
  for (int gpu = 0; gpu < gpus(); ++gpu) {
    std::map<PcieDistance, std::vector<int>> nics_by_distance;
    for (int nic = 0; nic < nics(); ++nic) {
      if (!failed[nic]) {
        nics_by_distance[pcie_.distance(pcie_.gpu(gpu), pcie_.nic(nic))].push_back(nic);
      }
    }
    if (!nics_by_distance.empty()) {
      gpus_by_nearest[nics_by_distance.begin()->second].push_back(gpu);
    }
  }
  NicAssignment assignment(gpus());
  for (const auto& [nearest, sharers] : gpus_by_nearest) {
    for (std::size_t turn = 0; turn < sharers.size(); ++turn) {
      const std::size_t first = turn * nearest.size() / sharers.size();
      const std::size_t end = std::max(first + 1, (turn + 1) * nearest.size() / sharers.size());
      for (std::size_t index = first; index < end; ++index) {
        assignment[sharers[turn]].push_back(nearest[index]);
      }
    }
  }
  return assignment;
}

/// Holds for a node whose NICs all work. Degraded links, NICs and NVLinks are always kept.
void NodeWiring::mark_links_that_cannot_fill() {
  std::vector<Link> plain;
  plain.reserve(links_.size());
  for (const NodeLink& link : links_) {
    plain.push_back(link.link);
  }
  Dominance dominance(std::move(plain));
  const NicAssignment assignment = assign_nics(std::vector<bool>(nics()));
  for (int gpu = 0; gpu < gpus(); ++gpu) {
    dominance.add(route_to_host(gpu));
    dominance.add(route_from_host(gpu));
    // Behind a switch a GPU reaches other NICs over NVLink; elsewhere a ring may leave through any.
    for (int nic = 0; nic < nics(); ++nic) {
      if (!has_switch() || std::ranges::count(assignment[gpu], nic) > 0) {
        dominance.add(route_to_nic(gpu, nic));
        dominance.add(route_from_nic(nic, gpu));
      }
    }
    for (int peer = 0; peer < gpus(); ++peer) {
      if (peer != gpu && nvlinks(gpu, peer) == 0) {
        dominance.add(pcie_peer_route(gpu, peer));
      }
    }
  }
  for (LinkId id = 0; id < std::ssize(links_); ++id) {
    Link& link = links_[id].link;
    link.can_fill = link.kind == LinkKind::nic || link.kind == LinkKind::nvlink || !dominance.is_dominated(id);
  }
}

}  // namespace fabricsim
