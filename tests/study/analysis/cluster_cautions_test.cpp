#include "study/analysis/cluster_cautions.hpp"

#include <gmock/gmock.h>

#include "study/simulate.hpp"
#include "support/scenarios.hpp"

namespace fabricsim {
namespace {

TEST(ClusterCautions, NameATaperOrCapThatTheClusterEscapes) {
  using testing::ElementsAre;
  using testing::HasSubstr;
  const auto cautions = [](const std::string& cluster) {
    return simulate(scenario_from("tasks: [{name: a, compute: 1 ms}]\ncluster: {" + cluster + "}")).cautions;
  };
  // A leaf of 64 ports takes one NIC from each of 32 nodes.
  EXPECT_THAT(cautions("node: dgx-h100, nodes: 32, network: {oversubscription: 4}"),
              ElementsAre(HasSubstr("oversubscription slows only traffic that changes rail")));
  EXPECT_THAT(cautions("node: dgx-h100, nodes: 4, network: {oversubscription: 4, topology: fat-tree}"),
              ElementsAre(HasSubstr("oversubscription has no effect")));
  EXPECT_THAT(cautions("node: dgx-h100, nodes: 64, network: {spine_oversubscription: 4}"),
              ElementsAre(HasSubstr("one pod")));
  EXPECT_THAT(cautions("node: pcie-a100-8, nvlink_cap: 100 GB/s"), ElementsAre(HasSubstr("no NVLink")));
  EXPECT_THAT(cautions("node: dgx-h100, nodes: 33, nvlink_cap: 100 GB/s, network: {oversubscription: 4}"),
              testing::IsEmpty());
}

}  // namespace
}  // namespace fabricsim
