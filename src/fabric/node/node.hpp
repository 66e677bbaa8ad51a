#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fabric/link_catalog.hpp"
#include "gpu/gpu.hpp"

namespace fabricsim {

/// How far apart two devices are, in the terms of `nvidia-smi topo -m`.
enum class PcieDistance { one_switch, switches, one_socket, across_sockets };
constexpr auto names_of(PcieDistance /*tag*/) { return std::array{"PIX", "PXB", "PHB", "SYS"}; }

/// Where a device hangs in the PCIe tree: from a socket's root complex, or from a switch.
struct PcieSlot {
  std::optional<int> socket;
  std::optional<int> pcie_switch;
  int lanes = 16;
};

/// A node's PCIe tree. A list that is empty is laid out evenly.
struct Pcie {
  std::optional<int> generation;
  std::optional<int> sockets;
  std::optional<int> gpus_per_switch;  ///< 0 for no switches
  std::optional<Bandwidth> socket_link;
  std::optional<Bandwidth> host_memory;
  bool peer_to_peer = true;
  std::optional<PcieDistance> peer_level;
  std::optional<Bandwidth> staging_rate;
  std::vector<PcieSlot> switches;
  std::vector<PcieSlot> gpus;
  std::vector<PcieSlot> nics;
};

/// Links between each pair of GPUs.
using NvlinkMatrix = std::vector<std::vector<int>>;

struct Node {
  std::string name;
  Gpu gpu;
  int gpus = 8;
  std::optional<Interconnect> interconnect;
  NvlinkMatrix nvlink_matrix;
  std::optional<bool> sharp;
  std::optional<int> nvlink_domain;
  std::optional<int> switch_chips;
  int host_nvlinks = 0;
  std::optional<int> nics;
  std::optional<Bandwidth> nic_speed;
  bool nics_on_gpu = false;
  bool confidential = false;
  std::optional<Bytes> host_memory_size;
  Pcie pcie;
};

/// The same node with its defaults filled in. Errors name keys under `key`, such as `cluster.node`.
Node with_defaults(Node node, const LinkCatalog& links, const std::string& key);

/// The NVSwitch of a node with its defaults, or null.
const PeerSwitchKind* switch_of(const Node& node, const LinkCatalog& links);

/// How fast a GPU of a node with its defaults reads a peer's data from host memory.
Bandwidth staging_rate_of(const Node& node, const LinkCatalog& links);

/// The direct links of a node with its defaults; all zero under a switch.
NvlinkMatrix direct_links(const Node& node);

/// The PCIe tree of a node with its defaults, with every list written out.
Pcie laid_out_pcie(const Node& node);

}  // namespace fabricsim
