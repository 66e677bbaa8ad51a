#include "scenario/bind.hpp"
#include "scenario/keys/cluster_keys.hpp"

// The keys of `cluster.library.tuner`.
namespace fabricsim {

Keys keys_of(AssumedLatencies& assumed) {
  return {
      latency_key("base", assumed.base, "Paid once."),
      latency_key("nvlink", assumed.nvlink, "A step over NVLink."),
      latency_key("pcie", assumed.pcie, "A step over PCIe."),
      latency_key("network", assumed.network, "A step over the network."),
  };
}

Keys keys_of(AssumedProtocol& protocol) {
  return {
      key("ring", protocol.ring, "A ring's latencies."),
      key("tree", protocol.tree, "A tree's latencies."),
      latency_key("post", protocol.post, "The least time of a local step of a ring that crosses the network."),
      share_key("ring_share", protocol.ring_share, "A ring's share of the links' rate."),
      share_key("tree_share", protocol.tree_share, "A tree's share of its rate under Simple."),
      share_key("lone_tree_share", protocol.lone_tree_share, "The same within one node."),
      key("tree_by_size", protocol.tree_by_size, "A factor on a tree's rate, at 64 bytes and at each doubling.")
          .between(least_efficiency, 1),
  };
}

Keys keys_of(RatesByNodes& rates) {
  return {
      rate_key("one", rates.one, "Within one node."),
      rate_key("two", rates.two, "Between two."),
      rate_key("more", rates.more, "Between more."),
  };
}

Keys keys_of(AssumedCaps& caps) {
  return {
      key("ll", caps.ll, "The most that LL moves.").required(),
      rate_key("ring_ll128", caps.ring_ll128, "The most that one channel of a ring moves under LL128."),
      key("tree_ll128", caps.tree_ll128, "The same for a tree.").required(),
      key("tree", caps.tree, "The same for a tree under any protocol.").required(),
      key("nvls_tree", caps.nvls_tree, "The same for a tree between NVSwitches that reduce.").by_default("no limit"),
      share_key("nvls_share", caps.nvls_share, "In-switch reduction's share of NVLink's rate."),
      key("derates_nvls_tree", caps.derates_nvls_tree, "Whether `tree_by_size` holds for that tree on an x86 host."),
      key("ring_plateau", caps.ring_plateau, "A factor on the latency of a Simple all-reduce ring between nodes.")
          .between(1, 100),
  };
}

Keys keys_of(TunerModel& tuner) {
  return {
      key("ll", tuner.ll, "The LL protocol."),
      key("ll128", tuner.ll128, "The LL128 protocol."),
      key("simple", tuner.simple, "The Simple protocol."),
      key("nvls", tuner.nvls, "The latencies of `nvls`."),
      key("nvls_tree", tuner.nvls_tree, "Those of `nvls-tree`."),
      key("collnet", tuner.collnet, "Those of `collnet`."),
      key("pat", tuner.pat, "Those of `pat`."),
      share_key("nic_share", tuner.nic_share, "The share of a NIC's line rate that it counts on."),
      share_key("tree_share", tuner.tree_share, "A tree's share of the links' rate."),
      key("architectures", tuner.architectures,
          "Its caps, by the GPU's architecture. Any other gets the fastest choice."),
  };
}

}  // namespace fabricsim
