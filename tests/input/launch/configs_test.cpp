#include "input/launch/imported_job.hpp"
#include "input/launch/torchtitan/flavors.hpp"

namespace fabricsim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(TorchtitanImport, AppliesItsOwnDefaultsAndSplit) {
  const ImportedJob job(fixture_bytes("torchtitan/llama.toml"));
  EXPECT_EQ(job.model.name, "llama-3-8b");
  EXPECT_EQ(job.scenario.cluster.nodes, 4);
  EXPECT_EQ(job.training.global_batch, 16 * 8);
  EXPECT_EQ(job.training.micro_batch, 1);
  EXPECT_EQ(job.training.parallel.shard, 4);
  EXPECT_EQ(job.training.zero, 2);                                  // a pipeline keeps its weights
  EXPECT_THAT(job.training.stage_layers, ElementsAre(8, 9, 8, 7));  // 34 places: 9, 9, 8, 8
  EXPECT_EQ(job.training.recompute_layers, 16);                     // every second layer
  EXPECT_EQ(job.training.scaling, Scaling::row);
  EXPECT_TRUE(job.training.compile);
  EXPECT_THAT(job.imported.unmodelled, ElementsAre("optimizer.early_step_in_backward: true"));
}

TEST(TorchtitanImport, ReadsOlderKeysAndNamesFaults) {
  const ImportedJob old(
      "[model]\nflavor = '70B'\n[training]\nbatch_size = 2\ntensor_parallel_degree = 8\ncompile = true");
  EXPECT_EQ(old.training.micro_batch, 2);
  EXPECT_EQ(old.training.parallel.tensor, 8);
  EXPECT_TRUE(old.training.compile);
  EXPECT_THAT(import_error("[training]\nseq_len = 8k\n"), HasSubstr(":2: this is not TOML"));
  const std::string unknown = "[training]\n[model]\nflavor = '71B'";
  EXPECT_THAT(import_error(unknown), testing::AllOf(HasSubstr(":3: model.flavor"), HasSubstr("llama3 70B")));
  EXPECT_EQ(ImportedJob(unknown, {"model=gpt2"}).model.layers, 12);
  EXPECT_THAT(import_error("[training]\n" + with_all_replaced(std::string(9000, '.'), ".", "a.") + "a = 1"),
              HasSubstr("8,192 dots"));
}

TEST(TorchtitanImport, EachFlavorHasItsPublishedSize) {
  for (const auto& [name, billions] : {std::pair{"llama3 1B", 1.236},
                                       {"llama3 3B", 3.213},
                                       {"qwen3 0.6B", 0.596},
                                       {"qwen3 1.7B", 1.721},
                                       {"qwen3 4B", 4.022},
                                       {"deepseek_v3 16B", 15.71},
                                       {"deepseek_v3 236B", 235.7},
                                       {"llama4 17bx128e", 400.7}}) {
    const Model model =
        read_scenario(test_catalog(), nested_under("model", launch::model_of_flavor(test_catalog(), name, {})))
            .workload.model.value_or(Model{});
    EXPECT_NEAR(static_cast<double>(parameter_count(model)) / 1e9, billions, billions * 1e-3) << name;
    const TorchtitanFlavor flavor = launch::flavor_of(test_catalog(), model).value_or(TorchtitanFlavor{});
    EXPECT_EQ(flavor.family + " " + flavor.size, name);
  }
}

TEST(DeepSpeedImport, IsKnownAndTakesItsModelFromElsewhere) {
  const std::string json = fixture_bytes("deepspeed/zero3.json");
  EXPECT_THAT(ImportedJob(json).warnings, HasSubstr("names no model"));
  const ImportedJob job(json, {"model=llama-3-8b", "cluster.nodes=2"});
  EXPECT_EQ(job.training.framework.name, "deepspeed");
  EXPECT_EQ(job.training.global_batch, 2 * 4 * 16);
  EXPECT_EQ(job.training.offload, Offload::optimizer);
  EXPECT_THAT(job.warnings, HasSubstr("reduce_bucket_size: auto on line 8"));
  EXPECT_THAT(job.imported.unmodelled, ElementsAre("zero_optimization.zero_quantized_weights: true"));
  EXPECT_THAT(imported_from({json, fixture_bytes("config/small-llama.json")}).yaml, HasSubstr("micro-batches of 2"));
}

TEST(DeepSpeedImport, WorksOutTheThirdOfItsBatchSizes) {
  const ImportedJob all(
      R"({"train_batch_size": 96, "train_micro_batch_size_per_gpu": 2, "gradient_accumulation_steps": 2})");
  EXPECT_EQ(all.scenario.cluster.nodes, 3);
  EXPECT_EQ(all.training.zero, 0);
  EXPECT_EQ(all.training.precision, Precision::fp32);
  EXPECT_EQ(ImportedJob(R"({"train_batch_size": 96, "gradient_accumulation_steps": 4})").training.micro_batch, 3);
}

TEST(NemoImport, FollowsReferencesAndAppliesItsOwnDefaults) {
  const ImportedJob job(fixture_bytes("nemo/gpt.yaml"));
  EXPECT_EQ(job.scenario.cluster.nodes, 2);
  EXPECT_EQ(job.training.framework.name, "nemo");
  EXPECT_EQ(job.training.sequence, 2048);
  EXPECT_EQ(job.model.positions, 2048);
  EXPECT_EQ(job.model.vocab, 51200);
  EXPECT_EQ(job.training.zero, 1);
  EXPECT_EQ(job.training.recompute_layers, 6);
  EXPECT_EQ(job.training.framework.overlap.tensor, TensorOverlap::full);
  EXPECT_EQ(job.training.framework.memory.fp32_gradients, Fp32Gradients::never);
  EXPECT_FALSE(job.training.framework.overlap.weights);
  EXPECT_THAT(job.warnings, HasSubstr("model.ffn_hidden_size: ${multiply"));
  EXPECT_THAT(job.imported.unmodelled, ElementsAre(HasSubstr("partial_activation_checkpoints: 2")));
}

TEST(LaunchImport, KnowsTracesAndOversizedFilesForWhatTheyAre) {
  EXPECT_THAT(import_error(R"({"schemaVersion": 1, "traceEvents": [{"ph": "X"}]})"), HasSubstr("a profiler's trace"));
  EXPECT_THAT(import_error(R"({"schema": "1.1.1", "nodes": [{"id": 2, "ctrl_deps": 1}]})"),
              HasSubstr("execution trace"));
  EXPECT_THAT(import_error("def job() -> Trainer.Config:"), HasSubstr("Python config of torchtitan"));
  EXPECT_THAT(import_error("[training]\n" + std::string(1 << 20, ' ')), HasSubstr("larger than 1"));
}

}  // namespace
}  // namespace fabricsim
