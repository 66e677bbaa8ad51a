// What the commands say of a training job: its range, its rates and its memory.
#include <gmock/gmock.h>

#include <cmath>

#include "report/report.hpp"
#include "support/program.hpp"

namespace fabricsim {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class TrainingAnswers : public testing::Test {
 protected:
  std::string job(const std::string& name = "job.yaml", const std::string& node = "dgx-h100") const {
    return folder_.write(name, "cluster: {node: " + node + R"(, nodes: 1}
model: {layers: 4, hidden: 4096, heads: 8}
training: {sequence: 2048, global_batch: 32, tokens: 10B}
prices: {gpu_hour: 2})");
  }

  static std::string text_of(std::vector<std::string> words, const std::vector<std::string>& settings = {}) {
    for (const std::string& setting : settings) {
      words.insert(words.end(), {"--set", setting});
    }
    const Outcome outcome = run_fabricsim(words);
    EXPECT_EQ(outcome.status, 0) << outcome.errors;
    return outcome.output;
  }
  Json step(const std::vector<std::string>& settings = {}) const {
    return Json::parse(text_of({"simulate", job(), "--json"}, settings));
  }
  static double spread(const Json& range) { return std::log(range[1].get<double>() / range[0].get<double>()) / 2; }

  ScratchFolder folder_;
};

TEST_F(TrainingAnswers, TheRangeWidensWithEachUncheckedThing) {
  const auto spread_with = [&](std::vector<std::string> settings) {
    settings.emplace_back("training.framework.checked={spread: 0.12, waiting_spread: 0, unchecked_spread: 0.05}");
    return spread(step(settings)["step_time_range_s"]);
  };
  EXPECT_NEAR(spread_with({}), 0.12, 1e-9);
  EXPECT_NEAR(spread_with({"training.optimizer=muon"}), 0.13, 1e-9);
  EXPECT_NEAR(spread_with({"training.optimizer=muon", "training.frozen_layers=1"}), std::hypot(0.13, 0.05), 1e-9);
}

TEST_F(TrainingAnswers, ANetworkThatNoRunHadIsUncheckedWhereTheJobCrossesIt) {
  const auto unchecked = [&](const std::string& nodes, const std::string& setting) {
    return step({"cluster.nodes=" + nodes, setting})["unchecked"];
  };
  EXPECT_EQ(unchecked("4", "cluster.network.topology=fat-tree"), Json::array());
  EXPECT_EQ(unchecked("4", "cluster.network.topology=rail-only"), Json::array({"a rail-only network"}));
  EXPECT_EQ(unchecked("4", "cluster.network={nodes_per_leaf: 2, oversubscription: 2}"),
            Json::array({"a tapered network"}));
  EXPECT_EQ(unchecked("4", "cluster.sites={count: 2, bandwidth: 1 Tb/s, latency: 1 ms}"),
            Json::array({"several sites"}));
  EXPECT_EQ(unchecked("1", "cluster.network.topology=rail-only"), Json::array());
}

TEST_F(TrainingAnswers, TheRangeHoldsTheAnswerAndWidensWhereLinksDecide) {
  const Json quick = step();
  EXPECT_LT(quick["step_time_range_s"][0], quick["step_time_s"]);
  EXPECT_GT(quick["step_time_range_s"][1], quick["step_time_s"]);
  EXPECT_GT(spread(step({"cluster.nodes=2", "cluster.node.nic_speed=1 Gb/s"})["step_time_range_s"]),
            spread(quick["step_time_range_s"]));
}

TEST_F(TrainingAnswers, TextCsvAndChartsShowTheRange) {
  const std::string text = text_of({"simulate", job(), "--html", folder_.path("a.html")});
  EXPECT_THAT(text, ContainsRegex(R"(A step takes [0-9.]+ ms \([0-9.]+ ms to [0-9.]+ ms\))"));
  EXPECT_THAT(text, HasSubstr("bf16 under megatron, 32 sequences of 2,048 tokens a step"));
  EXPECT_THAT(text_of({"simulate", job(), "--csv"}), HasSubstr("step_time_range_s.low,step_time_range_s.high"));
  EXPECT_THAT(folder_.read("a.html"), HasSubstr("range of four real runs in five"));
}

TEST_F(TrainingAnswers, DaysAndDollarsHaveTheStepsRange) {
  const Json sized = Json::parse(text_of({"size", job(), "--deadline", "2d", "--json"}));
  EXPECT_NEAR(spread(sized["train_time_range_s"]), spread(sized["step_time_range_s"]), 1e-9);
  EXPECT_NEAR(spread(sized["cost_range_usd"]), spread(sized["step_time_range_s"]), 1e-9);
  EXPECT_LT(sized["cost_range_usd"][0], sized["cost_usd"]);
}

TEST_F(TrainingAnswers, TooCloseToCallFollowsFromTheRanges) {
  const std::vector<std::string> words{"compare", job(), job("other.yaml", "dgx-a100")};
  EXPECT_THAT(text_of(words), Not(HasSubstr("too close")));
  EXPECT_THAT(text_of(words, {"training.framework.checked.spread=1.5"}), HasSubstr("too close"));
}

TEST_F(TrainingAnswers, RatesAreForEachGpuAndComputeSumsToTheBreakdowns) {
  const Json json = step({"model.experts=8", "model.dense_layers=1", "training.parallel={pipeline: 2, expert: 4}"});
  const double time = json["step_time_s"];
  EXPECT_NEAR(json["tokens_per_s_per_gpu"].get<double>() * time * 8, 32 * 2048, 1e-6);
  EXPECT_NEAR(json["flops_per_s_per_gpu"].get<double>() / json["mfu"].get<double>(), 989e12, 1e12);
  double compute = 0;
  for (const char* kind : {"attention", "dense_gemms", "experts", "other"}) {
    EXPECT_GT(json["compute_s"][kind], 0) << kind;
    compute += json["compute_s"][kind].get<double>();
  }
  const Json& parts = json["breakdown_s"];
  EXPECT_NEAR(compute,
              parts["forward"].get<double>() + parts["backward"].get<double>() + parts["optimizer"].get<double>(),
              1e-9);
}

TEST_F(TrainingAnswers, Fp8NamesItsPeakAndWhatShapesTheAnswerIsAssumed) {
  EXPECT_THAT(text_of({"simulate", job()}, {"training.precision=fp8"}), HasSubstr("of a peak of 1.98 PFLOP/s in fp8"));
  const Json assumed = step({"training.precision=fp8", "model.experts=2"})["assumed"];
  EXPECT_EQ(assumed["training.scaling"], "tensor");
  EXPECT_EQ(assumed["training.expert_imbalance"], "1");
  EXPECT_FALSE(step()["assumed"].contains("training.expert_imbalance"));
}

TEST_F(TrainingAnswers, TheAllocatorHoldsMoreThanThePeakAndNoMoreThanTheGpu) {
  const auto spare = [&](const std::string& share) {
    const Json json = step({"training.framework.memory.fragments=" + share});
    return json["reserved_memory_bytes"].get<double>() - json["peak_memory_bytes"].get<double>();
  };
  EXPECT_EQ(spare("0"), 0);
  EXPECT_GT(spare("1"), step()["memory_bytes"]["logits"].get<double>());
  EXPECT_NEAR(spare("1"), 2 * spare("0.5"), 4);
  const Json tight = step({"training.framework.memory.fragments=10", "cluster.node.gpu.memory.size=12 GiB"});
  EXPECT_LT(tight["reserved_memory_bytes"], tight["memory_capacity_bytes"]);
  EXPECT_EQ(tight["host_memory_bytes"], 0);
}

TEST_F(TrainingAnswers, AnOffloadedOptimizerMustFitInTheHost) {
  const std::string large = folder_.write("large.yaml", R"(
cluster: {node: dgx-h200, nodes: 1}
model: qwen3-235b-a22b
training: {offload: optimizer, recompute: full, global_batch: 8, parallel: {expert: 8}})");
  // Even on GPUs that have room.
  const std::vector<std::string> roomy{"cluster.node.gpu.memory.size=1 TB"};
  const Json json = Json::parse(text_of({"simulate", large, "--json"}, roomy));
  EXPECT_NEAR(json["host_memory_bytes"].get<double>() / (12 * 235.1e9), 1, 0.01);
  EXPECT_EQ(json["fits"], false);
  EXPECT_THAT(text_of({"simulate", large}, roomy), ContainsRegex("host's[ \n]+memory"));
  EXPECT_EQ(Json::parse(text_of({"simulate", large, "--json"},
                                {roomy[0], "cluster.nodes=2", "training.global_batch=16"}))["fits"],
            true);
}

TEST_F(TrainingAnswers, SimulateEmitsTheJobsOwnFlags) {
  const Json json = Json::parse(text_of({"simulate", job(), "--emit", "megatron", "--json"},
                                        {"training.parallel.tensor=2", "training.recompute_modules=[norm, mlp]"}));
  EXPECT_THAT(json["launch"].get<std::string>(), testing::AllOf(HasSubstr("--tensor-model-parallel-size 2"),
                                                                HasSubstr("--recompute-modules layernorm mlp")));
  EXPECT_THAT(run_fabricsim({"simulate", "overlap-tasks", "--emit", "megatron"}).errors, HasSubstr("--emit"));
}

}  // namespace
}  // namespace fabricsim
