#include "fabric/node/pcie_tree.hpp"

#include <algorithm>

namespace fabricsim {
namespace {

Link pcie_link(LinkKind kind, const PcieGeneration& generation, const PcieSlot& slot) {
  const Bandwidth rate = generation.bandwidth * slot.lanes / PcieSlot{}.lanes;
  return {kind, rate, rate * generation.efficiency};
}

Link gpu_host_link(const Node& node, const LinkCatalog& links, const PcieSlot& slot) {
  const int generation = std::min(*node.pcie.generation, std::max(node.gpu.pcie_generation, 2));
  Link link = pcie_link(LinkKind::pcie, pcie_generation(links, generation, "cluster.links.pcie"), slot);
  if (node.host_nvlinks > 0) {
    const Bandwidth rate = node.gpu.nvlink.total / 2 * node.host_nvlinks / node.gpu.nvlink.links;
    const PeerLinkKind& kind = catalog_entry(links.nvlink, node.gpu.nvlink.kind, "cluster.links.nvlink");
    link = {LinkKind::cpu_nvlink, rate, rate * kind.efficiency};
  } else if (node.gpu.c2c > Bandwidth{} && slot.socket) {
    link = {LinkKind::cpu_nvlink, node.gpu.c2c, node.gpu.c2c * links.c2c_efficiency};
  }
  if (node.confidential) {
    link.kind = LinkKind::encryption;
    link.capacity = std::min(link.capacity, links.confidential.at(node.gpu.architecture).host_rate);
  }
  return link;
}

}  // namespace

PcieTree::PcieTree(const Node& node, const Cluster& cluster, std::vector<NodeLink>& links) {
  const Pcie pcie = laid_out_pcie(node);
  const PcieGeneration& generation = pcie_generation(cluster.links, *pcie.generation, "cluster.links.pcie");
  for (int socket = 0; socket < *pcie.sockets; ++socket) {
    const NodeDevice name{DeviceKind::cpu, socket};
    const auto others =
        *pcie.sockets == 2 ? NodeDevice{DeviceKind::cpu, 1 - socket} : NodeDevice{DeviceKind::other_cpus};
    devices_.push_back({name, std::nullopt, static_cast<LinkId>(links.size())});
    const Link between{LinkKind::socket_link, *pcie.socket_link, *pcie.socket_link};
    links.push_back({between, name, others});
    links.push_back({between, others, name});
    links.push_back({{LinkKind::host_memory, *pcie.host_memory, *pcie.host_memory}, name, {DeviceKind::memory}});
  }
  first_switch_ = static_cast<Device>(devices_.size());
  for (int index = 0; index < std::ssize(pcie.switches); ++index) {
    const PcieSlot& slot = pcie.switches[index];
    add_device({DeviceKind::pcie_switch, index}, slot, pcie_link(LinkKind::pcie_uplink, generation, slot), links);
  }
  first_gpu_ = static_cast<Device>(devices_.size());
  for (int index = 0; index < std::ssize(pcie.gpus); ++index) {
    const PcieSlot& slot = pcie.gpus[index];
    add_device({DeviceKind::gpu, index}, slot, gpu_host_link(node, cluster.links, slot), links);
  }
  first_nic_ = static_cast<Device>(devices_.size());
  for (int index = 0; index < std::ssize(pcie.nics); ++index) {
    const PcieSlot& slot = pcie.nics[index];
    const Bandwidth port = *node.nic_speed * network_efficiency(cluster);
    const Bandwidth capacity =
        node.nics_on_gpu ? port : std::min(port, pcie_link(LinkKind::pcie, generation, slot).capacity);
    add_device({DeviceKind::nic, index}, slot, {LinkKind::nic, *node.nic_speed, capacity}, links);
  }
}

void PcieTree::add_device(NodeDevice name, const PcieSlot& slot, const Link& link, std::vector<NodeLink>& links) {
  const Device parent = slot.socket ? *slot.socket : first_switch_ + *slot.pcie_switch;
  const auto first = static_cast<LinkId>(links.size());
  links.push_back({link, name, devices_[parent].name});
  links.push_back({link, devices_[parent].name, name});
  devices_.push_back({name, parent, first});
}

std::vector<PcieTree::Device> PcieTree::way_up(Device device) const {
  std::vector<Device> way;
  for (std::optional<Device> at = device; at; at = devices_[*at].parent) {
    way.push_back(*at);
  }
  return way;
}

PcieTree::Device PcieTree::socket_of(Device device) const { return way_up(device).back(); }

PcieDistance PcieTree::distance(Device a, Device b) const {
  const std::vector<Device> from_a = way_up(a);
  const std::vector<Device> from_b = way_up(b);
  const auto meeting = std::ranges::find_first_of(from_a, from_b);
  if (meeting == from_a.end()) {
    return PcieDistance::across_sockets;
  }
  if (*meeting < first_switch_) {
    return PcieDistance::one_socket;
  }
  return devices_[a].parent == devices_[b].parent ? PcieDistance::one_switch : PcieDistance::switches;
}

Route PcieTree::path(Device from, Device to) const {
  std::vector<Device> rising = way_up(from);
  std::vector<Device> falling = way_up(to);
  while (!rising.empty() && !falling.empty() && rising.back() == falling.back()) {
    rising.pop_back();
    falling.pop_back();
  }
  Route route;
  for (const Device device : rising) {
    route.push_back({up(device), 1});
  }
  for (const Device device : falling) {
    route.push_back({down(device), 1});
  }
  return route;
}

Route PcieTree::staged_path(Device from, Device socket, Device to) const {
  Route route = path(from, socket);
  route.push_back({memory(socket), 2});
  const Route onward = path(socket, to);
  route.insert(route.end(), onward.begin(), onward.end());
  return route;
}

}  // namespace fabricsim
