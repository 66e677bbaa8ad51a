#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/program.hpp"

namespace fabricsim {
namespace {

using testing::AllOf;
using testing::HasSubstr;

nlohmann::json network_answer(const std::string& arguments) {
  const Outcome outcome = run_shell("fabricsim " + arguments + " --json");
  EXPECT_EQ(outcome.status, 0) << outcome.errors;
  return nlohmann::json::parse(outcome.output);
}

TEST(TopologyCommand, ListsPartsThatAddUpToItsCostAndPower) {
  const nlohmann::json answer =
      network_answer("topology h100-superpod --set prices.switch=1000 --set prices.gpu_hour=2");
  double usd = 0;
  double watts = 0;
  for (const nlohmann::json& part : answer["parts"]) {
    usd += part["cost_usd"].get<double>();
    watts += part["power_w"].get<double>();
    EXPECT_EQ(part["each_usd"] == 1000, part["part"] == "switch");
  }
  EXPECT_DOUBLE_EQ(answer["network_cost_usd"], usd);
  EXPECT_DOUBLE_EQ(answer["network_power_w"], watts);
  EXPECT_EQ(answer["switch_links"], 1024);
  EXPECT_EQ(answer["cost_usd_per_hour"], 2048);
  EXPECT_THAT(answer["prices"].get<std::string>(), AllOf(HasSubstr("2025"), HasSubstr("prices.switch")));
}

TEST(TopologyCommand, SaysThatATapersFreedPortsStayEmpty) {
  const std::string tapered = "topology h100-superpod --set cluster.network.oversubscription=3";
  const nlohmann::json answer = network_answer(tapered);
  EXPECT_EQ(answer["parts"][1]["empty_ports"], 32 * (64 - 32 - 11));
  EXPECT_THAT(answer["notes"][0].get<std::string>(), AllOf(HasSubstr("stay empty"), HasSubstr("nodes_per_leaf=48")));
  EXPECT_EQ(network_answer(tapered + " --set cluster.network.nodes_per_leaf=48")["leaf_switches"], 24);
}

TEST(SweepCommand, GivesEachRowItsCosts) {
  const nlohmann::json rows = network_answer(
      "sweep llama-3-8b-lora --set cluster.nodes=4 --set cluster.network.nodes_per_leaf=2 --set training.tokens=1e9 "
      "--set prices.gpu_hour=2 --vary cluster.network.oversubscription=1,2")["results"];
  // Each of 16 leaves has one fibre less.
  EXPECT_EQ(rows[0]["network_cost_usd"].get<double>() - rows[1]["network_cost_usd"].get<double>(), 16 * 2 * 659);
  EXPECT_EQ(rows[0]["cost_usd_per_hour"], 64);
  EXPECT_NEAR(rows[0]["cost_usd"].get<double>() / (64 * rows[0]["train_time_s"].get<double>() / 3600), 1.02, 0.02);
}

TEST(WrittenGraphs, ThatAreWrongExitTwoAndNameTheLine) {
  const ScratchFolder folder;
  for (const auto& [last_link, words] : std::vector<std::pair<std::string, std::string>>{
           {"{from: node2.nic0, to: far}", ":9: cluster.network.links.2: node2.nic0 is cut off"},
           {"{from: node2.nic1, to: far}", ":9: cluster.network.links.2: node 2 is cut off"},
           {"{from: near, to: far}", ":6: cluster.network.links: node 2 is cut off"},
           {"{from: node2.nic8, to: near}", ":9: cluster.network.links.2.from: there is no 'node2.nic8'"},
           {"{from: near, to: node99999999999999999999.nic0}", ":9: cluster.network.links.2.to: there is no"},
           {"{from: near, to: NEAR}", ":9: cluster.network.links.2: links 'near' to itself"},
           {"{from: node2.nic0, to: ' '}", ":9: cluster.network.links.2.to: needs a name"}}) {
    const Outcome outcome = run_fabricsim(
        {"topology",
         folder.write("graph.yaml",
                      "cluster:\n  node: dgx-h100\n  nodes: 3\n  network:\n    topology: graph\n    links:\n"
                      "      - {from: node0.nic0, to: near}\n      - {from: node1.nic0, to: near}\n      - " +
                          last_link + "\n")});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.errors, HasSubstr("graph.yaml" + words));
  }
}

TEST(WrittenGraphs, KeepTheirNamesAsTextInDrawings) {
  const ScratchFolder folder;
  const std::string file =
      folder.write("graph.yaml",
                   "cluster: {node: {base: dgx-h100, nics: 1}, nodes: 2, network: {topology: graph, links: [\n"
                   "  {from: node0.nic0, to: '<b>\"'}, {from: node1.nic0, to: other}, {from: other, to: '<b>\"'}]}}\n");
  EXPECT_THAT(run_fabricsim({"topology", file, "--dot", "--html", folder.path("page.html")}).output,
              HasSubstr(R"("<b>\"")"));
  EXPECT_THAT(folder.read("page.html"), AllOf(HasSubstr("&lt;b&gt;"), testing::Not(HasSubstr("<b>\""))));
}

}  // namespace
}  // namespace fabricsim
