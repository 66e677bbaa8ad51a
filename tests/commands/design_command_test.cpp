#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/program.hpp"

namespace fabricsim {
namespace {

using testing::HasSubstr;

constexpr const char* small_job_to_wire =
    "model: {layers: 2, hidden: 4096, heads: 32, vocab: 1024}\n"
    "training: {sequence: 4096, global_batch: 128, parallel: {pipeline: 2, order: tp-cp-pp-dp}, stage_layers: [1, 1],\n"
    "           recompute_modules: [norm]}\n";

nlohmann::json answer_with(std::vector<std::string> arguments, const nlohmann::json& settings = {}) {
  for (const auto& [key, value] : settings.items()) {
    arguments.insert(arguments.end(),
                     {"--set", key + "=" + (value.is_string() ? value.get<std::string>() : value.dump())});
  }
  arguments.emplace_back("--json");
  const Outcome outcome = run_fabricsim(arguments);
  EXPECT_EQ(outcome.status, 0) << outcome.errors;
  return nlohmann::json::parse(outcome.output);
}

TEST(DesignCommand, EachRowsSettingsReproduceItsFigures) {
  const ScratchFolder folder;
  for (const std::string cluster :
       {"cluster: {base: alibaba-hpn, nodes: 4, degraded: [{nic: 3, speed: 0.5}]}",
        "placement: scattered\ncluster: {node: dgx-h100, nodes: 4, network: {kind: ethernet, switch_ports: 16}}",
        "cluster: {node: {base: dgx-h100, nics: 1}, nodes: 2, network: {topology: graph, links: [{from: node0.nic0, "
        "to: node1.nic0}]}}"}) {
    SCOPED_TRACE(cluster);
    const std::string job = folder.write("job.yaml", cluster + "\n" + small_job_to_wire);
    const nlohmann::json answer =
        answer_with({"design", job, "--nics", "8,2", "--nic-speeds", "200Gb/s", "--topologies", "fat-tree", "--fix",
                     "context,micro_batch,virtual_stages,zero"});
    EXPECT_GE(answer["results"].size(), 1);
    nlohmann::json rows = answer["results"];
    rows.push_back(answer["own"]);
    for (const nlohmann::json& row : rows) {
      EXPECT_EQ(answer_with({"simulate", job}, row["settings"])["step_time_s"], row["step_time_s"]);
      const nlohmann::json parts = answer_with({"topology", job}, row["settings"]);
      EXPECT_EQ(parts["network_cost_usd"], row["network_cost_usd"]);
      EXPECT_EQ(parts["network_power_w"], row["network_power_w"]);
    }
  }
}

TEST(DesignCommand, NamesTheOptionThatIsWrong) {
  for (const auto& [option, value] : {std::pair{"--topologies", "graph"},
                                      {"--topologies", "tree"},
                                      {"--nics", "0"},
                                      {"--nics", ","},
                                      {"--nic-speeds", "400"},
                                      {"--nic-speeds", "0Gb/s"}}) {
    const Outcome outcome = run_fabricsim({"design", "llama-3-70b", option, value});
    EXPECT_EQ(outcome.status, 2) << value;
    EXPECT_THAT(outcome.errors, HasSubstr(option));
  }
}

TEST(HashedStep, IsTheMeanOverDrawsWithTheirRangeUnlessThereIsASeed) {
  const ScratchFolder folder;
  const std::string job = folder.write("job.yaml",
                                       "cluster: {node: dgx-h100, nodes: 128, network: {topology: fat-tree, routing: "
                                       "ecmp, flows_per_nic: 1}}\n"
                                       "tasks: [{name: sum, collective: all-reduce, size: 16 GiB, algorithm: ring}]\n");
  // Eight rings carry twice the buffer, each at a cable's payload rate.
  const double even = 2 * 0x1p34 / (8 * 48.75e9);
  // Of 32 leaves with 8 flows on 32 uplinks, the fullest uplink has two flows in a lucky draw, and three in an
  // unlucky one.
  const nlohmann::json range = answer_with({"simulate", job})["hashing_range_s"];
  EXPECT_NEAR(range.at(0).get<double>() / even, 2, 0.04);
  EXPECT_NEAR(range.at(1).get<double>() / even, 3, 0.06);
  EXPECT_FALSE(answer_with({"simulate", job}, {{"seed", 1}}).contains("hashing_range_s"));
}

}  // namespace
}  // namespace fabricsim
