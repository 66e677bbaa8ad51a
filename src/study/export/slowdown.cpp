#include "study/export/slowdown.hpp"

#include <algorithm>

namespace fabricsim {

bool share_kernels(const Cluster& one, const Cluster& other) {
  return std::ranges::equal(node_groups(one), node_groups(other), [](const NodeGroup& a, const NodeGroup& b) {
    const Gpu& first = a.node.gpu;
    const Gpu& second = b.node.gpu;
    return first.architecture == second.architecture && first.sm.staging == second.sm.staging &&
           (first.name == second.name || first.evidence.spread + second.evidence.spread == 0);
  });
}

}  // namespace fabricsim
