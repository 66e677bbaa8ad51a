// One published run of each kind guards the fitted constants. These runs are among those that they were fitted on.
#include <gtest/gtest.h>

#include "workload/training/trained_step.hpp"

namespace fabricsim {
namespace {

void expect_step_time(double measured_s, const std::string& job) {
  const TrainedStep step({}, job);
  EXPECT_NEAR(step.time() / measured_s, 1, 0.15);
  EXPECT_EQ(step.facts.memory_advice, "");
}

// arXiv 2205.05198, table 5.
TEST(PublishedRuns, Gpt3OnSelene) {
  expect_step_time(13.75, R"(
    cluster: {node: dgx-a100, nodes: 8}
    model: gpt-3-175b
    training: {framework: megatron-2022, precision: fp16, global_batch: 64, parallel: {tensor: 8, pipeline: 8},
               virtual_stages: 3, sequence_parallel: true, recompute: selective})");
}

// github.com/NVIDIA/dgxc-benchmarking
TEST(PublishedRuns, Llama70bInFp8) {
  expect_step_time(9.86, R"(
    cluster: {node: dgx-h100, nodes: 8}
    model: llama-3-70b
    training: {framework: nemo, precision: fp8, sequence: 8192, global_batch: 128, parallel: {tensor: 4, pipeline: 8},
               virtual_stages: 5})");
}

// github.com/mosaicml/llm-foundry, scripts/train/benchmarking
TEST(PublishedRuns, Mpt70bUnderFsdp) {
  expect_step_time(16.268, R"(
    cluster: {node: dgx-h100, nodes: 64}
    model: {layers: 80, hidden: 8192, heads: 64, vocab: 50368, tied_embeddings: true}
    training: {framework: fsdp, sequence: 2048, global_batch: 4096, micro_batch: 8, recompute: full})");
}

// github.com/NVIDIA/Megatron-LM, megatron/core/transformer/moe/README.md
TEST(PublishedRuns, Mixtral) {
  expect_step_time(3.102, R"(
    cluster: {node: dgx-h100, nodes: 8}
    model: mixtral-8x7b
    training: {sequence: 4096, global_batch: 256, parallel: {pipeline: 4, expert: 8}, virtual_stages: 8})");
}

// github.com/MooreThreads/SimuMax, docs/b200: 39.07 GiB allocated.
TEST(PublishedRuns, MemoryOfTwelveLlamaLayers) {
  const TrainedStep step({"cluster.node=dgx-b200", "model={base: llama-3-70b, layers: 12}", "training.sequence=4096",
                          "training.parallel.tensor=4"});
  EXPECT_NEAR(step.facts.memory.front().peak / gibibyte / 39.07, 1, 0.05);
}

}  // namespace
}  // namespace fabricsim
