#pragma once

#include <cstdint>
#include <vector>

#include "core/enum_names.hpp"
#include "core/quantity.hpp"

namespace fabricsim {

/// A GPU in use, counted from 0, node by node.
using Rank = std::int32_t;

/// One direction of a link, or of a bundle of parallel links. Counted from 0.
using LinkId = std::int32_t;

enum class LinkKind {
  nvlink,
  pcie,
  pcie_uplink,
  cpu_nvlink,
  encryption,
  socket_link,
  host_memory,
  host_staging,
  socket_threads,
  nic,
  nvlink_uplinks,
  leaf_uplinks,
  spine_uplinks,
  core_uplinks,
  torus_link,
  switch_links,
  nic_cable,
  global_links,
  long_link
};
constexpr auto names_of(LinkKind /*tag*/) {
  return std::array{"NVLink",
                    "PCIe",
                    "PCIe switch uplink",
                    "NVLink to the CPU",
                    "encrypted host link",
                    "socket link",
                    "host memory",
                    "host staging",
                    "socket threads",
                    "NIC",
                    "NVLink uplinks",
                    "leaf uplinks",
                    "spine uplinks",
                    "core uplinks",
                    "torus link",
                    "links between switches",
                    "NIC cable",
                    "global links",
                    "link between sites"};
}

struct Link {
  LinkKind kind = LinkKind::nvlink;
  Bandwidth line_rate;  ///< as a datasheet gives it
  Bandwidth capacity;   ///< of payload, with no part degraded
  bool can_fill = true;
};

/// The two directions of one connection, as seen from a node, a leaf or the like.
struct Duplex {
  LinkId out = 0;
  LinkId in = 0;
};

struct LinkLoad {
  LinkId link = 0;
  double weight = 0;  ///< bytes over the link for each byte of the phase
};

/// What one byte crosses. In a route of NodeWiring, links count from the node's first.
using Route = std::vector<LinkLoad>;

}  // namespace fabricsim
