#include "study/export/caps.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/format.hpp"
#include "gpu/datasheet.hpp"

namespace fabricsim {
namespace {

/// With enough digits to tell a cut from the threshold just above it.
std::string cap_text(double cap) { return cap < 1000 ? fmt::format("{:.4g}", cap) : with_commas(std::llround(cap)); }

void cap_tpp(Gpu& gpu, double cap) {
  const Gpu whole = gpu;
  for (const auto& [rates, clock] :
       {std::pair{&gpu.sm.tensor, gpu.tensor_clock.value_or(gpu.clock)}, {&gpu.sm.vector, gpu.clock}}) {
    for (auto& [precision, rate] : *rates) {
      const double bits = 8 * element_size(precision).value();
      const bool yields = rates == &gpu.sm.vector && rate > 0 && math_unit(whole, precision).tensor;
      rate = std::min(rate, (yields ? under_tensor_rate : 1) * cap * 1e12 / (bits * gpu.sms * clock.value()));
    }
  }
}

}  // namespace

std::string describe(const Caps& caps) {
  std::vector<std::string> parts;
  if (caps.nvlink) {
    parts.push_back("NVLink " + cap_text(*caps.nvlink / gigabyte_per_second) + " GB/s");
  }
  if (caps.nic) {
    parts.push_back("NIC " + cap_text(8 * *caps.nic / gigabyte_per_second) + " Gb/s");
  }
  if (caps.memory) {
    parts.push_back("memory " + cap_text(*caps.memory / gigabyte_per_second) + " GB/s");
  }
  if (caps.tpp) {
    parts.push_back("TPP " + cap_text(*caps.tpp));
  }
  if (caps.nodes) {
    parts.push_back(counted(*caps.nodes, "node"));
  }
  return join(parts, ", ");
}

std::vector<Node*> nodes_of(Cluster& cluster) {
  std::vector<Node*> nodes;
  if (cluster.node) {
    nodes.push_back(&*cluster.node);
  }
  for (NodeGroup& group : cluster.groups) {
    nodes.push_back(&group.node);
  }
  return nodes;
}

Cluster capped(Cluster cluster, const Caps& caps) {
  if (caps.nvlink) {
    cluster.nvlink_cap = std::min(*caps.nvlink, cluster.nvlink_cap.value_or(*caps.nvlink));
  }
  if (caps.nic) {
    // Slower NICs would otherwise bring an older generation of switch, with fewer ports.
    cluster.network.switch_ports = with_defaults(cluster).network.switch_ports;
  }
  cluster.nodes = std::min(cluster.nodes, caps.nodes.value_or(cluster.nodes));
  for (Node* node : nodes_of(cluster)) {
    if (caps.nic) {
      node->nic_speed = std::min(*caps.nic, with_defaults(*node, cluster.links, "cluster.node").nic_speed.value());
    }
    Bandwidth& memory = node->gpu.memory.bandwidth;
    memory = std::min(memory, caps.memory.value_or(memory));
    if (caps.tpp) {
      cap_tpp(node->gpu, *caps.tpp);
    }
  }
  return cluster;
}

Cluster with_gpu(Cluster cluster, const Gpu& gpu) {
  for (Node* node : nodes_of(cluster)) {
    if (gpu.nvlink.kind != node->gpu.nvlink.kind) {
      node->sharp.reset();
    }
    if (gpu.nvlink.links == 0 && node->gpu.nvlink.links > 0) {
      node->interconnect = Interconnect::pcie_switch;
      node->nvlink_matrix.clear();
      node->host_nvlinks = 0;
      node->nvlink_domain.reset();
      cluster.nvlink_domain.reset();
    }
    node->gpu = gpu;
  }
  return cluster;
}

}  // namespace fabricsim
