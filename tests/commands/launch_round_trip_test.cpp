// Emitting a job, importing what was emitted and simulating that gives the job's own step and memory.
// `--gtest_random_seed` draws other jobs.
#include <fmt/core.h>
#include <random>

#include "input/importing.hpp"
#include "report/launch/training_launch.hpp"

namespace fabricsim {
namespace {

using Choices = std::vector<std::string>;

const std::string dense_shape = "layers: 8, hidden: 1024, heads: 8, vocab: 32000";
const std::string gated_shape = dense_shape + ", gated: true, ffn: 2816, kv_heads: 4";
const std::string expert_shape = gated_shape + ", experts: 8, expert_ffn: 512";

struct RoundTrip {
  LaunchSettings (*emit)(const TrainingLaunch&);
  Choices models;
  /// Each entry offers values for one key of `training`. An empty one leaves the key out.
  std::vector<std::pair<std::string, Choices>> keys;
  /// The keys that this launcher's file has no place for, and that `import` is given.
  Choices left_to_user;
};

const std::vector<std::pair<std::string, Choices>> batch_keys{
    {"sequence", {"1024", "2048"}}, {"micro_batch", {"1", "2"}}, {"global_batch", {"32", "96"}}};

void expect_same_answer(const JobResult& job, const Imported& imported) {
  const JobResult again = simulate(scenario_from(imported.yaml)).jobs.front();
  EXPECT_NEAR(again.step_time / job.step_time, 1, 1e-9) << imported.yaml;
  EXPECT_EQ(fullest_stage(again.training.value()).peak, fullest_stage(job.training.value()).peak) << imported.yaml;
  EXPECT_THAT(imported.warnings, testing::IsEmpty());
  EXPECT_THAT(imported.unmodelled, testing::IsEmpty());
}

/// False for a job that cannot exist, or that the launcher is said not to start as it is.
bool round_trips(const RoundTrip& trip, std::mt19937& random) {
  const auto draw = [&](const Choices& choices) { return choices[random() % choices.size()]; };
  const ScratchFolder folder;
  const std::string model = "model=" + folder.write("model.yaml", "{" + draw(trip.models) + "}");
  Choices settings{model, "cluster.nodes=" + draw({"1", "2", "4"})};
  Choices given;
  for (const auto& keys : {trip.keys, batch_keys}) {
    for (const auto& [key, choices] : keys) {
      if (const std::string value = draw(choices); !value.empty()) {
        settings.push_back(fmt::format("training.{}={}", key, value));
        if (std::ranges::count(trip.left_to_user, key) > 0) {
          given.push_back(settings.back());
        }
      }
    }
  }
  if (std::ranges::count(trip.left_to_user, "model") > 0) {
    given.push_back(model);
  }
  const Scenario scenario = scenario_from("cluster: {node: dgx-h100}", settings);
  if (layout_problem(scenario.workload.model.value(), scenario.workload.training, 8 * scenario.cluster.nodes)) {
    return false;
  }
  const JobResult job = simulate(scenario).jobs.front();
  TrainingLaunch launch(scenario, job);
  launch.flavor = TorchtitanFlavor{"llama3", "8B"};
  const LaunchSettings emitted = trip.emit(launch);
  if (!emitted.obstacles.all().empty() || join(emitted.cautions.all(), " ").find("by chunk") != std::string::npos) {
    return false;
  }
  Report report;
  add_launch_settings(report, emitted);
  const std::string file = report.json.value("launch_script", emitted.text);
  SCOPED_TRACE(join(settings, " ") + "\n" + folder.read("model.yaml") + "\n" + file);
  expect_same_answer(job, imported_from({file}, given));
  return true;
}

void expect_round_trips(const RoundTrip& trip, int jobs) {
  std::mt19937 random(GTEST_FLAG_GET(random_seed));
  for (int tries = 0; jobs > 0 && tries < 2000 && !testing::Test::HasFailure(); ++tries) {
    jobs -= round_trips(trip, random) ? 1 : 0;
  }
  EXPECT_EQ(jobs, 0);
}

const Choices megatron_models{
    dense_shape + ", positions: 2048, tied_embeddings: true",
    gated_shape + ", biases: qkv, qk_norm: head, head_dim: 64",
    gated_shape + ", window: 256, full_attention_every: 4, attention_sinks: true, mtp_layers: 1",
    expert_shape + ", experts_every: 2, shared_expert_ffn: 512, shared_expert_gate: true",
    dense_shape +
        ", gated: true, head_dim: 192, latent: {query_rank: 256}, experts: 16, expert_ffn: 256, "
        "dense_layers: 1, router_bias: true, nodes_per_token: 1, mtp_layers: 1",
    expert_shape +
        ", attention_gate: full, linear_attention: {heads: 8, key_heads: 4}, layer_kinds: [{repeat: 3, "
        "parts: [gated-delta-net, experts]}, {parts: [attention, experts]}]",
    dense_shape +
        ", mamba: {heads: 16, groups: 4}, biases: none, layer_kinds: [{parts: [mamba-2]}, {parts: [mlp]}, "
        "{parts: [attention]}]"};

TEST(LaunchRoundTrip, ThroughMegatronsFlags) {
  expect_round_trips({megatron_settings,
                      megatron_models,
                      {{"framework", {"megatron", "nemo", "megatron-bridge", "megatron-2022"}},
                       {"parallel.tensor", {"1", "2", "4"}},
                       {"parallel.pipeline", {"1", "2", "4"}},
                       {"parallel.context", {"", "", "2"}},
                       {"parallel.expert", {"", "", "2", "4"}},
                       {"parallel.expert_tensor", {"", "", "1"}},
                       {"parallel.data", {"", "", "", "3"}},
                       {"parallel.shard", {"", "", "", "2"}},
                       {"parallel.order", {"", "", "tp-cp-pp-dp"}},
                       {"virtual_stages", {"", "2"}},
                       {"zero", {"", "0", "1", "2", "3"}},
                       {"precision", {"bf16", "fp16", "fp8", "fp8", "tf32"}},
                       {"scaling", {"", "block", "mx"}},
                       {"recompute", {"none", "none", "selective", "full"}},
                       {"recompute_layers", {"", "", "", "4"}},
                       {"recompute_modules", {"", "", "[norm, mlp]", "[activation, latent]", "[experts]"}},
                       {"context_exchange", {"ring", "all-to-all"}},
                       {"cuda_graphs", {"", "", "layers", "full"}},
                       {"optimizer", {"", "", "", "muon", "sgd"}},
                       {"optimizer_precision", {"", "", "bf16"}},
                       {"offload", {"", "", "optimizer", "activations"}}},
                      {}},
                     20);
}

TEST(LaunchRoundTrip, ThroughMegatronsFlagsWithAnyOverlapAndFusion) {
  const Choices either{"", "true", "false"};
  expect_round_trips({megatron_settings,
                      {gated_shape, expert_shape},
                      {{"framework", {"megatron", "nemo"}},
                       {"parallel", {"{tensor: 2, pipeline: 4}", "{tensor: 2, expert: 4}", "{}"}},
                       {"virtual_stages", {"", "2"}},
                       {"precision", {"bf16", "fp16", "fp8"}},
                       {"flash_attention", either},
                       {"sequence_parallel", either},
                       {"framework.overlap.tensor", {"backward", "full"}},
                       {"framework.overlap.gradients", either},
                       {"framework.overlap.weights", either},
                       {"framework.overlap.pipeline", either},
                       {"framework.overlap.experts", either},
                       {"framework.kernels.fused_loss", either},
                       {"framework.kernels.fused_gradient_accumulation", either},
                       {"framework.kernels.delayed_scaling", either},
                       {"framework.communication.deduplicate_dispatch", either},
                       {"framework.communication.narrow_gathers", either},
                       {"framework.communication.bucket", {"", "16 MB"}},
                       {"framework.memory.fp32_gradients", {"", "never", "always"}}},
                      {"framework"}},
                     10);
}

TEST(LaunchRoundTrip, ThroughTorchtitansToml) {
  expect_round_trips({torchtitan_toml,
                      {gated_shape, expert_shape},
                      {{"framework", {"torchtitan"}},
                       {"parallel.tensor", {"1", "2"}},
                       {"parallel.pipeline", {"1", "2", "4"}},
                       {"parallel.context", {"", "2"}},
                       {"parallel.expert", {"", "2"}},
                       {"parallel.expert_tensor", {"", "1"}},
                       {"parallel.shard", {"", "", "2"}},
                       {"schedule", {"", "", "gpipe", "zero-bubble"}},
                       {"virtual_stages", {"", "2", "3"}},
                       {"zero", {"0", "2", "3", "3"}},
                       {"precision", {"bf16", "fp8"}},
                       {"scaling", {"", "row", "mx"}},
                       {"recompute", {"none", "selective", "full"}},
                       {"recompute_layers", {"", "", "4"}},
                       {"compile", {"true", "false"}},
                       {"offload", {"", "", "", "weights"}},
                       {"framework.overlap.tensor", {"", "full"}},
                       {"framework.kernels.fused_loss", {"", "true"}}},
                      {"model"}},
                     10);
}

TEST(LaunchRoundTrip, ThroughDeepSpeedsJson) {
  expect_round_trips({deepspeed_json,
                      {gated_shape},
                      {{"framework", {"deepspeed"}},
                       {"zero", {"0", "1", "2", "3"}},
                       {"parallel", {"", "", "{shard: 4}", "{tensor: 2}", "{context: 2}"}},
                       {"context_exchange", {"all-to-all"}},
                       {"precision", {"bf16", "fp16", "fp32"}},
                       {"recompute", {"none", "full"}},
                       {"offload", {"", "optimizer", "weights", "activations"}},
                       {"optimizer", {"", "sgd"}},
                       {"framework.overlap.gradients", {"", "false"}},
                       {"framework.communication.bucket", {"", "20 MB"}},
                       {"framework.memory.fp32_gradients", {"", "always"}}},
                      {"model", "sequence", "recompute"}},
                     10);
}

}  // namespace
}  // namespace fabricsim
