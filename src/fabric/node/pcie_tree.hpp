#pragma once

#include <optional>
#include <vector>

#include "fabric/cluster.hpp"
#include "fabric/link.hpp"
#include "fabric/node/device.hpp"

namespace fabricsim {

/// A link inside a node, with the devices at its ends.
struct NodeLink {
  Link link;
  NodeDevice from;
  NodeDevice to;
};

/// A node's sockets, PCIe switches, GPUs and NICs, and the paths between them.
class PcieTree {
 public:
  using Device = int;

  /// Appends the tree's links to `links`. The node and the cluster have their defaults.
  PcieTree(const Node& node, const Cluster& cluster, std::vector<NodeLink>& links);

  Device gpu(int index) const { return first_gpu_ + index; }
  Device nic(int index) const { return first_nic_ + index; }
  Device socket_of(Device device) const;
  PcieDistance distance(Device a, Device b) const;

  /// The link toward the socket, and the one back. A NIC's also stand for its port, which carries the same bytes.
  LinkId up(Device device) const { return devices_[device].up; }
  LinkId down(Device device) const { return devices_[device].up + 1; }

  Route path(Device from, Device to) const;
  /// The path through a buffer in the memory of `socket`, which is written and then read.
  Route staged_path(Device from, Device socket, Device to) const;
  LinkId memory(Device socket) const { return devices_[socket].up + 2; }

 private:
  struct Vertex {
    NodeDevice name;
    std::optional<Device> parent;  ///< none for a socket, whose links lead to the other sockets
    LinkId up = 0;
  };

  void add_device(NodeDevice name, const PcieSlot& slot, const Link& link, std::vector<NodeLink>& links);
  std::vector<Device> way_up(Device device) const;

  std::vector<Vertex> devices_;
  Device first_switch_ = 0;
  Device first_gpu_ = 0;
  Device first_nic_ = 0;
};

}  // namespace fabricsim
