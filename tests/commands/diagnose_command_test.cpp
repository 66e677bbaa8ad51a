#include <fmt/core.h>
#include <gmock/gmock.h>

#include "commands/commands.hpp"
#include "support/program.hpp"
#include "support/scenarios.hpp"

namespace fabricsim {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

/// Bound by a tapered network, so that each of its faults shows.
constexpr const char* networked_job = R"(
model: {layers: 4, hidden: 4096, heads: 32, vocab: 32000, gated: true}
cluster: {node: dgx-h100, nodes: 8, network: {topology: fat-tree, nodes_per_leaf: 2, oversubscription: 8}}
training: {sequence: 2048, global_batch: 64, zero: 1}
)";
/// Its passes just hide its data traffic.
constexpr const char* overlapping_job = R"(
model: {layers: 8, hidden: 4096, heads: 32, vocab: 1024, gated: true}
cluster: {node: {base: dgx-h100, nic_speed: 100 Gb/s}, nodes: 2}
training: {sequence: 8192, global_batch: 16}
)";
constexpr const char* dispatching_job = R"(
model: {layers: 2, hidden: 4096, heads: 32, vocab: 32000, experts: 32, expert_ffn: 1024, experts_per_token: 8}
cluster: {node: dgx-h100, nodes: 4}
training: {parallel: {expert: 32}}
)";
constexpr const char* computing_job = R"(
model: {layers: 4, hidden: 4096, heads: 32, vocab: 32000, gated: true, experts: 8, expert_ffn: 4096}
cluster: {node: dgx-h100, nodes: 2}
training: {sequence: 8192, global_batch: 64, parallel: {expert: 8}}
)";

class Diagnose : public testing::Test {
 protected:
  using Values = std::map<std::string, std::vector<std::string>>;

  Json answer(const char* command, const char* job, Values values) {
    values[std::string(command) == "calibrate" ? "CLUSTER" : "JOB"] = {
        folder_.write(std::to_string(++files_) + ".yaml", job)};
    return run_command(command_named(all_commands(), command), {std::move(values)}, {test_catalog()}).json;
  }

  double step_with(const char* job, const std::vector<std::string>& settings) {
    return answer("simulate", job, {{"--set", settings}})["step_time_s"];
  }

  Json diagnosis(const char* job, double step, Values values = {}) {
    values["--step-time"] = {fmt::format("{} s", step)};
    return answer("diagnose", job, std::move(values));
  }

  static std::vector<std::string> causes_in(const Json& rows) {
    std::vector<std::string> causes;
    for (const Json& row : rows) {
      causes.push_back(row["cause"]);
    }
    return causes;
  }

  /// Returns the planted fault's row.
  Json expect_found(const char* job, const std::vector<std::string>& fault, const std::string& cause) {
    const double step = step_with(job, fault);
    const Json found = diagnosis(job, step);
    Json planted;
    for (const Json& row : found["results"]) {
      std::vector<std::string> settings;
      for (const auto& [key, value] : row["settings"].items()) {
        settings.push_back(key + "=" + (value.is_string() ? value.get<std::string>() : value.dump()));
      }
      const double again = step_with(job, settings);
      EXPECT_NEAR(again / step, 1, 0.01) << row;
      EXPECT_NEAR(again / row["step_time_s"].get<double>(), 1, 1e-6) << row;
      planted = row["cause"] == cause ? row : planted;
    }
    EXPECT_EQ(planted["residual"], 1) << cause << found.dump(1);
    EXPECT_THAT(found["untried"], testing::IsEmpty());
    return planted;
  }

 private:
  ScratchFolder folder_;
  int files_ = 0;
};

TEST_F(Diagnose, FindsEachFaultOfTheNetwork) {
  expect_found(networked_job, {"cluster.degraded=[{nic: 21, speed: 0.05}]"}, "a slow NIC");
  expect_found(networked_job, {"cluster.network.kind=tcp"}, "TCP in place of RDMA");
  expect_found(networked_job, {"cluster.network.routing=ecmp", "cluster.network.flows_per_nic=1"}, "hashed routes");
  expect_found(networked_job, {"placement=scattered"}, "scattered nodes");
  expect_found(dispatching_job, {"cluster.network.gpudirect=false"}, "no GPUDirect");
  expect_found(overlapping_job,
               {"training.framework.overlap.gradients=false", "training.framework.overlap.weights=false"},
               "lost overlap");
}

TEST_F(Diagnose, SizesEachFaultOfGpusAndHosts) {
  const auto planted = [&](const std::string& fault, const char* cause) {
    const Json row = expect_found(computing_job, {fault}, cause);
    const Json value = row["settings"][fault.substr(0, fault.find('='))];
    return value.is_string() ? value.get<std::string>() : value.dump();
  };
  EXPECT_THAT(planted("cluster.degraded=[{gpu: 11, speed: 0.605}]", "a slow GPU"), HasSubstr("speed: 0.60"));
  EXPECT_NEAR(std::stod(planted("cluster.node.gpu.power=300 W", "a power cap")), 300, 6);
  EXPECT_NEAR(std::stod(planted("training.expert_imbalance=2.5", "uneven experts")), 2.5, 0.05);
  EXPECT_NEAR(std::stod(planted("training.framework.host.launch=1 ms", "a slow host")), 1e-3, 2e-5);
}

TEST_F(Diagnose, AGapWithinTheRangeIsNone) {
  const Json healthy = answer("simulate", computing_job, {});
  const Json within = diagnosis(computing_job, healthy["step_time_range_s"][1].get<double>() * 0.999);
  EXPECT_EQ(within["gap"], "none");
  EXPECT_THAT(within["answer"].get<std::string>(), HasSubstr("no gap"));
  EXPECT_TRUE(within["results"].empty());
  EXPECT_EQ(diagnosis(computing_job, healthy["step_time_range_s"][0].get<double>() * 0.999)["gap"], "faster");
  EXPECT_THAT(input_error_of([&] { diagnosis(computing_job, 0); }), HasSubstr("--step-time"));
  EXPECT_THAT(input_error_of([&] { diagnosis(computing_job, 1, {{"--also-nodes", {"4"}}}); }), HasSubstr("give both"));
  EXPECT_THAT(input_error_of([&] { diagnosis("base: overlap-tasks", 1); }), HasSubstr("one training job"));
}

TEST_F(Diagnose, ASecondRunTellsAShareOfComputeFromAFixedStall) {
  const std::string cap = "cluster.node.gpu.power=300 W";
  const double step = step_with(computing_job, {cap});
  const Json alone = diagnosis(computing_job, step);
  EXPECT_THAT(causes_in(alone["results"]), Contains("a host that stalls between steps"));
  EXPECT_THAT(causes_in(alone["ruled_out"]), Contains("scattered nodes"));
  const std::string second = fmt::format("{} s", step_with(computing_job, {cap, "cluster.nodes=8"}));
  const Json both = diagnosis(computing_job, step, {{"--also-nodes", {"8"}}, {"--also-step-time", {second}}});
  EXPECT_THAT(causes_in(both["results"]), Contains("a power cap"));
  EXPECT_THAT(causes_in(both["ruled_out"]), Contains("a host that stalls between steps"));
}

TEST_F(Diagnose, ACorrectionPointsHereAndNamesNoBottleneck) {
  const double step = 2 * step_with(computing_job, {});
  const std::string corrected =
      answer("calibrate", computing_job, {{"--step-time", {fmt::format("{} s", step)}}})["yaml"];
  EXPECT_THAT(corrected, HasSubstr("diagnose"));
  EXPECT_THAT(answer("simulate", corrected.c_str(), {})["bottleneck"].get<std::string>(),
              testing::AllOf(Not(HasSubstr("bound by")), HasSubstr("diagnose")));
  const Json found = diagnosis(corrected.c_str(), step);
  EXPECT_EQ(found["gap"], "slower");
  EXPECT_EQ(found["results"][0]["settings"]["correction.factor"], found["results"][0]["residual"]);
  EXPECT_FALSE(found.contains("corrections"));
}

}  // namespace
}  // namespace fabricsim
