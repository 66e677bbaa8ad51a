#include <algorithm>
#include <numeric>

#include "core/format.hpp"
#include "fabric/node/node.hpp"

namespace fabricsim {
namespace {

bool uses_nvlink(Interconnect interconnect) { return interconnect < Interconnect::pcie_switch; }

Interconnect usual_interconnect(const Node& node, const LinkCatalog& links, const std::string& key) {
  if (!node.nvlink_matrix.empty()) {
    return Interconnect::nvlink_matrix;
  }
  // A card's bridge is an extra, so a node has one only where it says so.
  const std::string name = lower_case(node.gpu.name);
  const bool is_card = name.find("pcie") != std::string::npos || name.ends_with("-nvl");
  if (node.gpu.nvlink.links == 0 || is_card) {
    return Interconnect::pcie_host;
  }
  const Interconnect usual = catalog_entry(links.nvlink, node.gpu.nvlink.kind, key + ".gpu.nvlink.kind").interconnect;
  const bool has_only_a_bridge = usual == Interconnect::cube_mesh && node.gpu.nvlink.links < 4;
  return has_only_a_bridge ? Interconnect::pcie_host : usual;
}

void check_matrix(const Node& node, const std::string& key) {
  const NvlinkMatrix& matrix = node.nvlink_matrix;
  const auto is_full = [&](const auto& rows) { return std::ssize(rows) == node.gpus; };
  if (!is_full(matrix) || !std::ranges::all_of(matrix, is_full)) {
    throw InputError(key, fmt::format("needs {0} rows of {0} numbers, one for each GPU", node.gpus));
  }
  for (int from = 0; from < node.gpus; ++from) {
    if (matrix[from][from] != 0) {
      throw InputError(key, fmt::format("links GPU {} to itself; write 0 on the diagonal", from));
    }
    for (int to = 0; to < from; ++to) {
      if (matrix[from][to] != matrix[to][from]) {
        throw InputError(key, fmt::format("gives GPUs {} and {} {} one way and {} the other; make it symmetric", to,
                                          from, counted(matrix[to][from], "link"), matrix[from][to]));
      }
    }
    const int used = std::accumulate(matrix[from].begin(), matrix[from].end(), node.host_nvlinks);
    if (used > node.gpu.nvlink.links) {
      throw InputError(key, fmt::format("gives GPU {} {}, but {} has {}; check the node's gpu", from,
                                        counted(used, "link"), node.gpu.name, node.gpu.nvlink.links));
    }
  }
}

void check_interconnect(const Node& node, const LinkCatalog& links, const std::string& node_key) {
  const std::string key = node_key + ".interconnect";
  const Interconnect interconnect = *node.interconnect;
  const int ports = node.gpu.nvlink.links - node.host_nvlinks;
  if (ports < 0) {
    throw InputError(node_key + ".host_nvlinks",
                     fmt::format("{} has only {}", node.gpu.name, counted(node.gpu.nvlink.links, "NVLink")));
  }
  if (interconnect == Interconnect::nvlink_matrix) {
    check_matrix(node, node_key + ".nvlink_matrix");
  } else if (!node.nvlink_matrix.empty()) {
    throw InputError(key, "must be nvlink-matrix where the node has an nvlink_matrix");
  }
  if (!uses_nvlink(interconnect)) {
    return;
  }
  if (ports == 0 || node.gpu.nvlink.total <= Bandwidth{}) {
    throw InputError(key, fmt::format("{} needs NVLink, which {} lacks; use pcie-switch or pcie-host",
                                      name_of(interconnect), node.gpu.name));
  }
  const PeerLinkKind& kind = catalog_entry(links.nvlink, node.gpu.nvlink.kind, node_key + ".gpu.nvlink.kind");
  if (interconnect == Interconnect::nvswitch && kind.switch_kind.empty()) {
    throw InputError(key, fmt::format("no switch exists for the {} links of {}; use {}", node.gpu.nvlink.kind,
                                      node.gpu.name, name_of(kind.interconnect)));
  }
  if (interconnect == Interconnect::cube_mesh && (node.gpus > 8 || ports < 4)) {
    throw InputError(key, "a cube mesh joins at most 8 GPUs, each with at least 4 links; use nvswitch or nvlink-pairs");
  }
  if (interconnect == Interconnect::nvlink_mesh && ports < node.gpus - 1) {
    throw InputError(key, fmt::format("a full mesh of {} GPUs needs {} links on each, and {} has {}; use fewer GPUs",
                                      node.gpus, node.gpus - 1, node.gpu.name, ports));
  }
}

void fill_sharp(Node& node, const LinkCatalog& links, const std::string& key) {
  const PeerSwitchKind* chip = switch_of(node, links);
  const bool possible = chip != nullptr && chip->sharp;
  if (node.sharp.value_or(false) && !possible) {
    throw InputError(key + ".sharp", fmt::format("in-switch reduction needs an NVSwitch of the third generation or "
                                                 "later, which a {} node of {} lacks; set it to false",
                                                 name_of(*node.interconnect), node.gpu.name));
  }
  if (node.sharp.value_or(false) && node.confidential) {
    throw InputError(key + ".sharp", "confidential computing turns in-switch reduction off; set it to false");
  }
  node.sharp = node.sharp.value_or(possible && !node.confidential);
}

int usual_gpus_per_switch(const Node& node) {
  if (node.interconnect == Interconnect::pcie_switch) {
    return 4;
  }
  const bool own_host_link = node.gpu.c2c > Bandwidth{} || node.host_nvlinks > 0;
  if (own_host_link || node.interconnect == Interconnect::pcie_host ||
      node.interconnect == Interconnect::nvlink_pairs) {
    return 0;
  }
  return *node.pcie.generation >= 5 && *node.nics >= node.gpus ? 1 : 2;
}

int usual_sockets(const Node& node) {
  int highest = -1;
  for (const auto* slots : {&node.pcie.switches, &node.pcie.gpus, &node.pcie.nics}) {
    for (const PcieSlot& slot : *slots) {
      highest = std::max(highest, slot.socket.value_or(-1));
    }
  }
  const bool gpus_are_placed = !node.pcie.gpus.empty() || !node.pcie.switches.empty();
  return std::max(highest + 1, gpus_are_placed || node.gpus <= 2 ? 1 : 2);
}

void check_slots(const std::vector<PcieSlot>& slots, int sockets, int switches, bool nested, const std::string& list) {
  for (int index = 0; index < std::ssize(slots); ++index) {
    const PcieSlot& slot = slots[index];
    const std::string key = fmt::format("{}.{}", list, index);
    if (slot.socket.has_value() == slot.pcie_switch.has_value()) {
      throw InputError(key, "needs one of socket and switch");
    }
    if (slot.socket.value_or(0) >= sockets) {
      throw InputError(key + ".socket", fmt::format("the node has {}, counted from 0", counted(sockets, "socket")));
    }
    if (slot.pcie_switch && *slot.pcie_switch >= (nested ? index : switches)) {
      throw InputError(key + ".switch", nested ? "a switch can hang only from one earlier in the list"
                                               : "is not in pcie.switches, which counts from 0");
    }
  }
}

void check_pcie(const Node& node, const std::string& key) {
  const Pcie& pcie = node.pcie;
  if (!pcie.gpus.empty() && std::ssize(pcie.gpus) != node.gpus) {
    throw InputError(key + ".gpus", fmt::format("places {}, but the node has {}; list each, or write []",
                                                counted(std::ssize(pcie.gpus), "GPU"), node.gpus));
  }
  if (!pcie.nics.empty() && std::ssize(pcie.nics) != *node.nics) {
    throw InputError(key + ".nics", fmt::format("places {}, but the node has {}; list each, or write []",
                                                counted(std::ssize(pcie.nics), "NIC"), *node.nics));
  }
  check_slots(pcie.switches, *pcie.sockets, 0, true, key + ".switches");
  const int switches = static_cast<int>(laid_out_pcie(node).switches.size());
  check_slots(pcie.gpus, *pcie.sockets, switches, false, key + ".gpus");
  check_slots(pcie.nics, *pcie.sockets, switches, false, key + ".nics");
}

int usual_nics(const Node& node) {
  if (!node.pcie.nics.empty()) {
    return static_cast<int>(node.pcie.nics.size());
  }
  const bool one_each = node.interconnect == Interconnect::nvswitch || node.interconnect == Interconnect::nvlink_mesh;
  return one_each ? node.gpus : 1;
}

}  // namespace

const PeerSwitchKind* switch_of(const Node& node, const LinkCatalog& links) {
  if (node.interconnect != Interconnect::nvswitch) {
    return nullptr;
  }
  const std::string key = "cluster.links.nvlink";
  return &catalog_entry(links.nvswitch, catalog_entry(links.nvlink, node.gpu.nvlink.kind, key).switch_kind, key);
}

Bandwidth staging_rate_of(const Node& node, const LinkCatalog& links) {
  const PcieGeneration& host = pcie_generation(links, *node.pcie.generation, "cluster.links.pcie");
  return node.pcie.staging_rate.value_or(links.staging_rate.value_or(host.staging_rate.value_or(host.bandwidth)));
}

Node with_defaults(Node node, const LinkCatalog& links, const std::string& key) {
  if (!node.interconnect) {
    node.interconnect = usual_interconnect(node, links, key);
  }
  check_interconnect(node, links, key);
  if (node.confidential && !links.confidential.contains(node.gpu.architecture)) {
    throw InputError(key + ".confidential",
                     fmt::format("{} has no confidential computing, which came with Hopper", node.gpu.name));
  }
  fill_sharp(node, links, key);

  Pcie& pcie = node.pcie;
  pcie.generation = pcie.generation.value_or(std::max(node.gpu.pcie_generation, 2));
  const PcieGeneration& host = pcie_generation(links, *pcie.generation, key + ".pcie.generation");
  if (node.gpu.network_ports > Bandwidth{} && !node.nics && !node.nic_speed) {
    node.nics = node.gpus;
    node.nic_speed = node.gpu.network_ports;
    node.nics_on_gpu = true;
  }
  node.nics = node.nics.value_or(usual_nics(node));
  node.nic_speed = node.nic_speed.value_or(host.nic_speed);
  pcie.sockets = pcie.sockets.value_or(usual_sockets(node));
  pcie.gpus_per_switch = pcie.gpus_per_switch.value_or(pcie.gpus.empty() ? usual_gpus_per_switch(node) : 0);
  pcie.socket_link = pcie.socket_link.value_or(host.socket_link);
  pcie.host_memory = pcie.host_memory.value_or(host.host_memory);
  check_pcie(node, key + ".pcie");
  return node;
}

}  // namespace fabricsim
