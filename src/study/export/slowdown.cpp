#include "study/export/slowdown.hpp"

#include <algorithm>

#include "gpu/datasheet.hpp"
#include "study/search/layout_space.hpp"

namespace fabricsim {

bool share_kernels(const Cluster& one, const Cluster& other) {
  return std::ranges::equal(node_groups(one), node_groups(other), [](const NodeGroup& a, const NodeGroup& b) {
    const Gpu& first = a.node.gpu;
    const Gpu& second = b.node.gpu;
    return first.architecture == second.architecture && first.sm.staging == second.sm.staging &&
           (first.name == second.name || first.evidence.spread + second.evidence.spread == 0);
  });
}

bool has_no_more(const Cluster& one, const Cluster& other) {
  const auto figures = [](const Cluster& cluster) {
    std::vector<double> all;
    for (const auto& [node, nodes] : node_groups(with_defaults(cluster))) {
      const Gpu& gpu = node.gpu;
      all.insert(all.end(), {std::min(gpu.nvlink.total, cluster.nvlink_cap.value_or(gpu.nvlink.total)).value(),
                             gpu.memory.bandwidth.value(), gpu.memory.size.value(), gpu.power.value(), tpp(gpu),
                             peak_flops(gpu, usual_precision(gpu)).value(), 1.0 * node.nvlink_domain.value(),
                             node.nic_speed.value().value() * node.nics.value() / node.gpus});
    }
    return all;
  };
  return share_kernels(one, other) && usable_gpus(one) == usable_gpus(other) &&
         std::ranges::equal(figures(one), figures(other), std::less_equal<>());
}

}  // namespace fabricsim
