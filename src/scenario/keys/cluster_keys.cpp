#include "scenario/keys/cluster_keys.hpp"

#include "core/limits.hpp"
#include "scenario/bind.hpp"
#include "scenario/keys/gpu_keys.hpp"

namespace fabricsim {

Keys keys_of(PcieSlot& slot) {
  return {
      key("socket", slot.socket, "The socket whose root complex it hangs from.").between(0, limits::gpus_in_node - 1),
      key("switch", slot.pcie_switch, "The PCIe switch that it hangs from, by its place in `switches`.")
          .between(0, 4 * limits::gpus_in_node),
      key("lanes", slot.lanes, "The width of its link.").between(1, 128),
  };
}

Keys keys_of(Pcie& pcie) {
  return {
      key("generation", pcie.generation, "The host's PCIe generation.").between(1, 16).by_default("the GPU's"),
      key("sockets", pcie.sockets, "CPU sockets.").between(1, limits::gpus_in_node).by_default("2; 1 up to two GPUs"),
      key("gpus_per_switch", pcie.gpus_per_switch, "GPUs under each PCIe switch; 0 hangs them from the sockets.")
          .between(0, limits::gpus_in_node)
          .by_default("4 for pcie-switch, 2 with NVLink (1 from PCIe 5 with a NIC each), otherwise 0"),
      key("socket_link", pcie.socket_link, "What devices get of the link between sockets, in one direction.")
          .between(slowest_link, fastest_link)
          .by_default("that of the generation's hosts"),
      key("host_memory", pcie.host_memory, "The memory bandwidth of one socket, reads and writes together.")
          .between(slowest_link, fastest_link)
          .by_default("that of the generation's hosts"),
      key("peer_to_peer", pcie.peer_to_peer, "Whether GPUs under one PCIe switch write to each other directly."),
      key("peer_level", pcie.peer_level, "How far apart they may be for it, as `NCCL_P2P_LEVEL` says.")
          .by_default("PXB; PHB in a node of two GPUs"),
      rate_key("staging_rate", pcie.staging_rate, "How fast a GPU reads the data of a farther peer from host memory.")
          .by_default("that of the generation's hosts"),
      key("switches", pcie.switches, "Where each PCIe switch hangs, in place of `gpus_per_switch`."),
      key("gpus", pcie.gpus, "Where each GPU hangs. Without it, they spread evenly over the outermost switches."),
      key("nics", pcie.nics, "Where each NIC hangs. Without it, they spread evenly beside the GPUs."),
  };
}

Keys keys_of(Node& node) {
  return {
      key("name", node.name, "What reports call the node."),
      key("gpu", node.gpu, "The node's GPU.").presets(gpu_catalog).required(),
      key("gpus", node.gpus, "GPUs in the node.").between(1, limits::gpus_in_node),
      key("interconnect", node.interconnect, "What joins the GPUs of the node.")
          .by_default("the usual one for the GPU")
          .notable(),
      key("nvlink_matrix", node.nvlink_matrix, "The NVLinks between each pair of GPUs, one row for each GPU.")
          .between(0, 1024),
      key("sharp", node.sharp, "Reduction in the NVSwitch (NVLS).").by_default("on where the hardware has it"),
      key("nvlink_domain", node.nvlink_domain, "GPUs on one NVLink fabric, unless the cluster says otherwise.")
          .between(1, limits::gpus)
          .by_default("one node"),
      key("switch_chips", node.switch_chips, "NVSwitch chips for each node, for the count of parts.")
          .between(1, 1024)
          .by_default("as many as the links need"),
      key("host_nvlinks", node.host_nvlinks, "NVLinks of each GPU that go to the CPU in place of PCIe, as on POWER8.")
          .between(0, 1024),
      key("nics", node.nics, "NICs on the compute network.")
          .between(0, 2 * limits::gpus_in_node)
          .by_default("one for each GPU with nvswitch or nvlink-mesh, otherwise 1")
          .notable(),
      key("nic_speed", node.nic_speed, "The line rate of each NIC, in one direction.")
          .between(slowest_link, fastest_link)
          .by_default("the usual one for the PCIe generation")
          .notable(),
      key("nics_on_gpu", node.nics_on_gpu, "Whether the NICs are ports of the GPUs themselves, with no PCIe between."),
      key("host_memory_size", node.host_memory_size, "The host's memory, which must hold what a job offloads.")
          .between(1e6, 1e18)
          .by_default("not checked"),
      key("confidential", node.confidential, "Confidential computing: what leaves a GPU is encrypted."),
      key("pcie", node.pcie, "The PCIe tree."),
  };
}

Keys keys_of(NodeGroup& group) {
  return {
      key("node", group.node, "The kind of server.").presets(node_catalog).required(),
      key("nodes", group.nodes, "How many.").between(1, limits::gpus),
  };
}

Keys keys_of(Network& network) {
  Keys keys{
      key("kind", network.kind,
          "`infiniband`, `roce`, `efa`, `slingshot`, `ethernet`, `tcp`, or another of `cluster.links.networks`.")
          .notable(),
      key("topology", network.topology, "How the switches are wired.").notable(),
      key("routing", network.routing, "Packets sprayed over all uplinks, or each flow hashed onto one.")
          .by_default("ecmp for ethernet and tcp, otherwise adaptive"),
      key("flows_per_nic", network.flows_per_nic,
          "Queue pairs or sockets between a NIC and each of its peers, which ECMP hashes apart.")
          .between(1, 1024),
      key("latency", network.latency, "From NIC to NIC, without the switches.")
          .between(0, longest_latency)
          .by_default("that of the kind"),
      key("efficiency", network.efficiency, "The share of the NICs' line rate that is payload at this site.")
          .between(least_efficiency, 1)
          .by_default("that of the kind"),
      key("threads", network.threads, "With `tcp`, CPU threads for each GPU (`NCCL_SOCKET_NTHREADS`).").between(1, 16),
      key("sharp", network.sharp, "Reduction in the InfiniBand switches."),
      key("gpudirect", network.gpudirect, "Whether NICs reach GPU memory directly, or through host memory."),
      key("pxn", network.pxn, "Whether an all-to-all crosses NVLink first, to keep each message on one rail."),
  };
  const Keys wiring = wiring_keys_of(network);
  keys.insert(keys.begin() + 2, wiring.begin(), wiring.end());
  return keys;
}

Keys keys_of(Sites& sites) {
  constexpr double farthest = 10;
  constexpr double largest_buffers = 1e15;
  return {
      key("count", sites.count, "Sites, among which the nodes are divided in order.")
          .between(1, limits::sites)
          .required(),
      key("bandwidth", sites.bandwidth, "Of the link between each pair, in one direction.")
          .between(slowest_link, fastest_link)
          .required(),
      key("latency", sites.latency, "One way: 5 ms for each 1,000 km of fibre.").between(0, farthest).notable(),
      key("in_flight", sites.in_flight, "What one GPU may have on its way before it waits for an answer.")
          .between(1, largest_buffers)
          .notable(),
  };
}

Keys keys_of(DegradedPart& part) {
  return {
      key("gpu", part.gpu, "GPUs that compute slowly, by rank: `17`, or `\"0-7,64\"`."),
      key("node", part.node, "Nodes whose GPUs all compute slowly."),
      key("nvlink", part.nvlink, "GPUs whose NVLinks are slow, by rank."),
      key("nic", part.nic, "NICs, counted node by node."),
      key("leaf", part.leaf,
          "Leaves whose uplinks are slow, counted rail by rail and then onward; in a torus, nodes' routers."),
      key("spine", part.spine, "Spines, counted pod by pod."),
      key("speed", part.speed, "Their fraction of full speed; 0 for failed parts. Needed unless there is a spread.")
          .between(0, 1),
      key("spread", part.spread,
          "Each loses up to this share of that speed, drawn evenly by `seed`. With no part named, every GPU does.")
          .between(0, 0.99),
  };
}

Keys keys_of(Cluster& cluster) {
  return {
      key("node", cluster.node, "The kind of server.").presets(node_catalog),
      key("nodes", cluster.nodes, "Servers in the cluster.").between(1, limits::gpus),
      key("groups", cluster.groups, "In place of `node` and `nodes`: mixed hardware, in the order of its ranks."),
      key("gpus_per_node", cluster.gpus_per_node, "Use only the first GPUs of each node.")
          .between(1, limits::gpus_in_node)
          .by_default("all"),
      key("nvlink_domain", cluster.nvlink_domain, "GPUs on one NVLink fabric.")
          .between(1, limits::gpus)
          .by_default("the node's"),
      key("nvlink_leaf", cluster.nvlink_leaf, "GPUs of a domain that one level of NVSwitches joins.")
          .between(1, limits::gpus)
          .by_default("that of the NVSwitch generation"),
      key("nvlink_oversubscription", cluster.nvlink_oversubscription, "The taper above that level.")
          .between(1, 1e4)
          .by_default("that of the NVSwitch generation"),
      key("nvlink_cap", cluster.nvlink_cap, "A limit on each GPU's NVLinks, both directions summed.")
          .between(slowest_link, fastest_link)
          .by_default("none"),
      key("network", cluster.network, "What joins the nodes."),
      key("sites", cluster.sites, "Buildings with a network each, joined by long links."),
      key("degraded", cluster.degraded, "Slow and failed parts."),
      key("links", cluster.links, "The figures of each generation of link and switch.")
          .presets(link_catalog)
          .starts_from("standard"),
      key("library", cluster.library, "The costs of the collective library's kernels.")
          .presets(library_catalog)
          .starts_from("nccl"),
  };
}

}  // namespace fabricsim
