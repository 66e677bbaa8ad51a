#include "collective/placement/ring_search.hpp"

#include <gtest/gtest.h>

#include "support/fabrics.hpp"

namespace fabricsim {
namespace {

/// The rings' joint rate in links; 0 if one leaves the links.
double links_of_rings(const NvlinkMatrix& links) {
  double rate = 1e9;
  std::vector<double> arriving(links.size());
  for (const RingEdge& edge : find_rings(links)) {
    rate = std::min(rate, links[edge.from][edge.to] / edge.share);
    arriving[edge.to] += edge.share;
  }
  for (const double share : arriving) {
    EXPECT_NEAR(share, 1, 1e-12);
  }
  return rate;
}

NvlinkMatrix mesh_of(const std::string& node, int gpus) {
  return direct_links(fabric_from("node: {base: " + node + ", gpus: " + std::to_string(gpus) + "}").wiring(0).node());
}

TEST(RingSearch, UsesEveryLinkOfAWholeMesh) {
  EXPECT_DOUBLE_EQ(links_of_rings(mesh_of("dgx-1-p100", 8)), 4);
  EXPECT_DOUBLE_EQ(links_of_rings(mesh_of("dgx-1-v100", 8)), 6);
  EXPECT_DOUBLE_EQ(links_of_rings(mesh_of("mi300x-8", 8)), 7);
}

TEST(RingSearch, FindsWhatWasMeasuredOnPartOfADgx1) {
  // Tartan's all-reduce on 2, 3, 4 and 6 P100s: 17.3, 34.6, 52.1 and 34.7 GB/s. Five have no ring, and fall to PCIe.
  for (const auto& [gpus, links] : {std::pair(2, 1), {3, 2}, {4, 3}, {5, 0}, {6, 2}}) {
    EXPECT_DOUBLE_EQ(links_of_rings(mesh_of("dgx-1-p100", gpus)), links) << gpus;
  }
}

TEST(RingSearch, KeepsBridgedPairsTogether) {
  const NvlinkMatrix crossed{{0, 0, 4, 0}, {0, 0, 0, 4}, {4, 0, 0, 0}, {0, 4, 0, 0}};
  EXPECT_EQ(std::ranges::count_if(find_rings(crossed), [&](RingEdge edge) { return crossed[edge.from][edge.to] > 0; }),
            2);
}

TEST(RingSearch, EndsOnALargeTorus) {
  constexpr int side = 8;
  NvlinkMatrix torus(std::size_t{side} * side, std::vector<int>(std::size_t{side} * side));
  for (int gpu = 0; gpu < side * side; ++gpu) {
    for (const int peer : {gpu / side * side + (gpu + 1) % side, (gpu + side) % (side * side)}) {
      torus[gpu][peer] = torus[peer][gpu] = 1;
    }
  }
  EXPECT_GE(links_of_rings(torus), 2);  // a ring and its reverse
}

}  // namespace
}  // namespace fabricsim
