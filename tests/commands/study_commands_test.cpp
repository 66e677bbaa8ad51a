#include <gmock/gmock.h>

#include "report/report.hpp"
#include "support/program.hpp"

namespace fabricsim {
namespace {

using testing::HasSubstr;

class StudyCommands : public testing::Test {
 protected:
  std::string job(const std::string& training, const std::string& name = "job.yaml",
                  const std::string& more = "") const {
    return folder_.write(name, "cluster: {node: dgx-h100, nodes: 2}\nmodel: {layers: 7, hidden: 4096, heads: 8" + more +
                                   "}\n" + training);
  }
  std::string usual_job() const { return job("training: {sequence: 2048, global_batch: 32, tokens: 10B}"); }
  std::string file(const std::string& text) const { return folder_.write("file.yaml", text); }

  static Json json_of(std::vector<std::string> words) {
    words.emplace_back("--json");
    const Outcome outcome = run_fabricsim(words);
    EXPECT_EQ(outcome.status, 0) << outcome.errors;
    EXPECT_EQ(outcome.errors, "");
    return Json::parse(outcome.output);
  }

 private:
  ScratchFolder folder_;
};

TEST_F(StudyCommands, EachPlannedRowPastedIntoTheJobGivesItsStepTime) {
  for (const auto& [training, model] : std::vector<std::pair<std::string, std::string>>{
           {"{global_batch: 32, parallel: {pipeline: 2, shard: 4}, stage_layers: [5, 2], schedule: gpipe, precision: "
            "fp8}",
            ""},
           {"{framework: {base: nemo, overlap: {gradients: false}}, sequence: 512, lora: {}, parallel: {tensor: 3}}",
            ""},
           {"{global_batch: 16, sequence: 1024, parallel: {expert_tensor: 2}}", ", experts: 4"}}) {
    const std::string own = job("training: " + training, "job.yaml", model);
    const Json rows = json_of({"plan", own, "--top", "4"})["results"];
    ASSERT_EQ(rows.size(), 4);
    for (const Json& row : rows) {
      const std::string mapping = row["training"].dump();
      EXPECT_EQ(json_of({"simulate", job("training: " + mapping, "pasted.yaml", model)})["step_time_s"],
                row["step_time_s"])
          << mapping;
      EXPECT_EQ(json_of({"simulate", own, "--set", "training=" + mapping})["step_time_s"], row["step_time_s"])
          << mapping;
    }
    const std::string text = run_fabricsim({"plan", own}).output;
    const std::size_t start = text.find("training:\n");
    const std::string pasted = job(text.substr(start, text.find("\n\n", start) - start), "pasted.yaml", model);
    EXPECT_EQ(json_of({"simulate", pasted})["step_time_s"], rows[0]["step_time_s"]) << text;
  }
}

TEST_F(StudyCommands, PlanEmitsTheLayoutForEachLauncher) {
  const auto emitted = [&](const std::string& training, const char* tool) {
    return json_of({"plan", job("training: " + training), "--fix", "parallel,virtual_stages", "--fix", "training.zero",
                    "--fix", "micro_batch,recompute", "--emit", tool})["launch"]
        .get<std::string>();
  };
  // Seven layers in four chunks: those left over go to the middle, then to the first.
  EXPECT_THAT(emitted("{global_batch: 20, parallel: {tensor: 2, pipeline: 2}, virtual_stages: 2}", "megatron"),
              testing::AllOf(HasSubstr("--tensor-model-parallel-size 2"), HasSubstr("-layout 'Ett|tt|tt|tL'"),
                             HasSubstr("--microbatch-group-size-per-virtual-pipeline-stage 3"),
                             HasSubstr("--use-distributed-optimizer")));
  EXPECT_THAT(
      emitted("{framework: fsdp, global_batch: 32, parallel: {shard: 8}, recompute: full}", "torchtitan"),
      testing::AllOf(HasSubstr("replicate_degree = 2\ndata_parallel_shard_degree = 8"), HasSubstr("mode = \"full\"")));
}

TEST_F(StudyCommands, NothingFittingAndAnImpossibleDeadlineAreAnswers) {
  const Json plan =
      json_of({"plan", usual_job(), "--set", "model.ffn=1M", "--set", "model.hidden=8192", "--set", "model.layers=64"});
  EXPECT_TRUE(plan["results"].empty());
  EXPECT_GT(plan["closest"]["excess_memory_bytes"], 0);
  const Json size = json_of({"size", usual_job(), "--deadline", "1s", "--max-gpus", "32"});
  EXPECT_EQ(size["feasible"], false);
  EXPECT_GT(size["train_time_s"], 1);
  EXPECT_TRUE(size["cost_usd"].is_null());
}

TEST_F(StudyCommands, SizeStatesEachDefaultThatItUsed) {
  const Json size =
      json_of({"size", usual_job(), "--deadline", "1y", "--set", "power.pue=1.2", "--set", "prices.node=3e5"});
  EXPECT_EQ(size["nodes"], 1);
  EXPECT_THAT(size["assumed"]["failures.gpu_mtbf"]["source"].get<std::string>(), HasSubstr("2024"));
  EXPECT_TRUE(size["assumed"].contains("prices.lifetime"));
  EXPECT_FALSE(size["assumed"].contains("power.pue"));
  EXPECT_THAT(size["cautions"].dump(), HasSubstr("prices.kwh"));
}

TEST_F(StudyCommands, CompareGivesEachJobItsPlannedBest) {
  const std::string other =
      job("training: {sequence: 2048, global_batch: 32, tokens: 10B}\nprices: {gpu_hour: 2}", "rented.yaml");
  const Json rows = json_of({"compare", usual_job(), other})["results"];
  EXPECT_EQ(rows[0]["step_time_s"], json_of({"plan", usual_job()})["results"][0]["step_time_s"]);
  EXPECT_EQ(rows[1]["name"], "rented");
  EXPECT_DOUBLE_EQ(rows[1]["cost_usd"].get<double>(), 2 * rows[1]["gpu_hours"].get<double>());
}

TEST_F(StudyCommands, ExportControlKeepsTheOrderOfItsCapsAndDerivesCompliantClusters) {
  const Json study = json_of({"export-control", usual_job(), "--caps", "100GB/s,900GB/s", "--rules",
                              file("rules: [{name: mine, tests: [{tpp: {at_least: 8000}}]}]"), "--max-memory", "1GB",
                              "--max-memory-bandwidth", "1GB/s"});
  const Json& rows = study["results"];
  ASSERT_EQ(rows.size(), 3);
  EXPECT_EQ(rows[0]["cap_bytes_per_s"], 100e9);
  EXPECT_EQ(rows[1]["replanned_step_time_s"], study["baseline_replanned_step_time_s"]);
  EXPECT_EQ(study["export_controlled"]["mine"], true);
  EXPECT_EQ(rows[2]["export_controlled"]["mine"], false);
  EXPECT_GT(rows[2]["train_time_s"], study["baseline"]["train_time_s"]);
}

TEST_F(StudyCommands, GpuClassesAUsersOwnChipAndTheWholeOfASlicedOne) {
  EXPECT_EQ(json_of({"gpu", file("{base: h20, sms: 80}")})["export_controlled"]["us-2023"], true);  // TPP 2,429
  EXPECT_EQ(json_of({"gpu", "a100-sxm-80gb:1g.10gb"})["export_controlled"]["us-2022"], true);
  EXPECT_THAT(run_fabricsim({"gpu", "h20"}).output,
              testing::AllOf(HasSubstr("not legal advice"), HasSubstr("us-2026-11*")));
}

TEST_F(StudyCommands, BadInputIsRefusedByName) {
  const std::string own = usual_job();
  const std::string rules = file("rules:\n  - name: mine\n    builds_on: us-2032\n");
  for (const auto& [words, problem] : std::vector<std::pair<std::vector<std::string>, std::string>>{
           {{"plan", own, "--top", "0"}, "--top"},
           {{"plan", own, "--fix", "tenser"}, "tensor"},
           {{"plan", own, "--batch-tolerance", "5"}, "5%"},
           {{"plan", own, "--emit", "jax"}, "megatron"},
           {{"size", own}, "--deadline"},
           {{"size", own, "--deadline", "30"}, "--deadline"},
           {{"size", own, "--budget", "5M"}, "prices.gpu_hour"},
           {{"compare", own}, "two jobs"},
           {{"export-control", own, "--caps", "400"}, "--caps"},
           {{"export-control", own, "--gpus", "h8000-sxm"}, "h800-sxm"},
           {{"export-control", own, "--rules", rules}, "file.yaml:3: rules.0.builds_on"}}) {
    const Outcome outcome = run_fabricsim(words);
    EXPECT_EQ(outcome.status, 2) << problem;
    EXPECT_THAT(outcome.errors, HasSubstr(problem));
  }
}

}  // namespace
}  // namespace fabricsim
