// Each setting of a recipe against the kernels, launches, bytes or memory that it should change.
#include <gmock/gmock.h>

#include "core/text.hpp"
#include "workload/training/trained_step.hpp"

namespace fabricsim::recipe_tests {
namespace {

using testing::HasSubstr;

// Of the small job: 8 layers, and on each of 8 GPUs 4 micro-batches of 2,048 tokens.
constexpr double layers = 8;
constexpr double micro_batches = 4;
constexpr double tokens = 2048;
constexpr double stream = tokens * 2048 * 2;
constexpr double inner = tokens * 8192 * 2;
constexpr double matrices = layers * (2048.0 * (2048 + 2 * 1024) + 2048 * 2048 + 3 * 2048 * 8192);

const std::vector<std::string> slow_host{"training.framework.host.launch=1 ms"};
const std::vector<std::string> experts{"model.experts=16", "model.ffn=1024", "training.parallel.expert=8"};

std::string cautions_of(const std::vector<std::string>& settings) {
  return join(TrainedStep(settings).facts.cautions, " ");
}

/// What the settings take off the activations of one more layer.
double saving_of(const std::vector<std::string>& job, const std::string& setting) {
  const auto of_a_layer = [](const std::vector<std::string>& settings) {
    return TrainedStep(with(settings, {"model.layers=9"})).memory("activations") -
           TrainedStep(settings).memory("activations");
  };
  return of_a_layer(job) - of_a_layer(with(job, {setting}));
}

TEST(Recipes, CudaGraphsTakeTheHostOutOfWhatTheyHold) {
  const TrainedStep plain(slow_host);
  const TrainedStep by_layer(with(slow_host, {"training.cuda_graphs=layers"}));
  const TrainedStep whole(with(slow_host, {"training.cuda_graphs=full"}));
  EXPECT_LT(by_layer.time(), plain.time() / 2);
  EXPECT_LT(whole.time(), by_layer.time());
  EXPECT_EQ(whole.time(), TrainedStep({"training.framework.host.launch=0 s", "training.cuda_graphs=full"}).time());
  EXPECT_EQ(whole.kernel_time(Part::forward), plain.kernel_time(Part::forward));
  EXPECT_GT(whole.memory("buffers"), plain.memory("buffers"));
}

TEST(Recipes, AGraphOfALayerLeavesItsRoutedExpertsToTheHost) {
  const std::vector<std::string> job = with(experts, {"training.framework.host.expert_launch=1 ms"});
  // Two grouped GEMMs forward and four backward, of two experts each.
  EXPECT_GT(TrainedStep(with(job, {"training.cuda_graphs=layers"})).time(), micro_batches * layers * 6 * 2 * 1e-3);
  EXPECT_LT(TrainedStep(with(job, {"training.cuda_graphs=full"})).time(), micro_batches * layers * 6 * 1e-3);
}

TEST(Recipes, CompilingGivesTheKernelsOfAFusedFramework) {
  const std::vector<std::string> job{"training.framework=torchtitan", "training.framework.kernels.compiled_passes=1"};
  const TrainedStep compiled(with(job, {"training.compile=true"}));
  const TrainedStep fused(
      with(job, {"training.framework.kernels.pointwise_passes=1", "training.framework.memory.kept_activations=1"}));
  EXPECT_EQ(compiled.kernel_time(Part::backward), fused.kernel_time(Part::backward));
  EXPECT_EQ(compiled.memory("activations"), fused.memory("activations"));
  EXPECT_LT(compiled.time(), TrainedStep(job).time());
}

TEST(Recipes, ScalingDecidesWhatTravelsNarrow) {
  const std::vector<std::string> job{"training.framework=nemo", "training.parallel.tensor=2",
                                     "training.global_batch=4"};
  const auto fp8 = [&](const std::string& scaling) {
    return TrainedStep(with(job, {"training.precision=fp8", "training.scaling=" + scaling}));
  };
  const TrainedStep wide(job);
  const char* gather = "tensor all-gather";
  // A layer gathers four inputs and two gradients.
  EXPECT_EQ(wide.bytes_of(gather) - fp8("tensor").bytes_of(gather), layers * 6 * stream / 2);
  EXPECT_EQ(wide.bytes_of(gather) - fp8("mx").bytes_of(gather), layers * 4 * stream / 2);
  EXPECT_EQ(fp8("row").bytes_of(gather), wide.bytes_of(gather));
  EXPECT_GT(fp8("row").kernel_time(Part::forward), fp8("tensor").kernel_time(Part::forward));
  EXPECT_NEAR(fp8("tensor").bytes_of("data all-gather") / wide.bytes_of("data all-gather"), 0.5, 1e-9);
  EXPECT_NEAR(fp8("mx").bytes_of("data all-gather") / wide.bytes_of("data all-gather"), 1, 1e-9);
}

TEST(Recipes, Fp8AttentionIsFasterOnLongSequencesAndKeepsHalf) {
  const std::vector<std::string> job{"training.sequence=32768"};
  EXPECT_LT(TrainedStep(with(job, {"training.attention_precision=fp8"})).kernel_time(Part::forward),
            TrainedStep(job).kernel_time(Part::forward));
  EXPECT_NEAR(saving_of({}, "training.attention_precision=fp8"), tokens * (2048 + 2 * 1024), 1);
}

TEST(Recipes, EachModuleFreesItsOwnTensors) {
  EXPECT_NEAR(saving_of({}, "training.recompute_modules=[norm]"), 2 * stream, 1);
  EXPECT_NEAR(saving_of({}, "training.recompute_modules=[activation]"), inner, 1);
  EXPECT_NEAR(saving_of({}, "training.recompute_modules=[mlp]"), 3 * inner, 1);
  EXPECT_NEAR(saving_of({}, "training.recompute_modules=[norm, activation, mlp]"), 2 * stream + 3 * inner, 1);
  // Queries and keys of 128 and values of 128, for 16 heads.
  EXPECT_NEAR(saving_of({"model.kv_heads=16", "model.latent={query_rank: 512}"}, "training.recompute_modules=[latent]"),
              tokens * 16 * 3 * 128 * 2, 1);
  // Each token's two copies, with their inputs and three inner tensors.
  EXPECT_NEAR(saving_of(experts, "training.recompute_modules=[experts]"), 2 * (stream + 3 * tokens * 1024 * 2), 1);
}

TEST(Recipes, AModuleRunsAgainOnceWithItsTraffic) {
  const auto again = [](const std::string& modules) {
    return TrainedStep({"training.recompute_modules=" + modules}).kernel_time(Part::recompute);
  };
  EXPECT_GT(again("[activation]"), 0);
  EXPECT_GT(again("[mlp]"), 3 * again("[activation]"));
  EXPECT_EQ(again("[mlp, activation]"), again("[mlp]"));
  EXPECT_EQ(TrainedStep(with(experts, {"training.recompute_modules=[experts]"})).count_of("expert all-to-all"),
            6 * layers * micro_batches);
}

TEST(Recipes, RecomputedLayersAreSharedAmongTheStages) {
  const std::vector<std::string> job{"training.parallel.pipeline=2", "training.recompute=full"};
  const TrainedStep all(job);
  const TrainedStep some(with(job, {"training.recompute_layers=2"}));
  for (const int stage : {0, 1}) {
    EXPECT_NEAR(some.kernel_time(Part::recompute, stage) / all.kernel_time(Part::recompute, stage), 0.25, 1e-9);
  }
  EXPECT_EQ(TrainedStep(with(job, {"training.recompute_layers=0"})).time(),
            TrainedStep({"training.parallel.pipeline=2"}).time());
}

TEST(Recipes, DeepSeekKeepsTheActivationsInputsInFp8AndAttentionsOutputIn12Bits) {
  // Attention's output was kept in 16 bits and in 8.
  EXPECT_EQ(saving_of({"training.precision=fp8"}, "training.framework.memory.narrow_activation_inputs=true"),
            inner + stream * (3 - 1.5) / 2);
}

TEST(Recipes, TheOptimizersStateFollowsItsMoments) {
  const TrainedStep adam({"training.zero=0"});
  const auto parameters = static_cast<double>(adam.facts.parameters);
  EXPECT_EQ(adam.memory("optimizer"), 12 * parameters);
  EXPECT_EQ(TrainedStep({"training.zero=0", "training.optimizer_precision=bf16"}).memory("optimizer"), 8 * parameters);
  EXPECT_EQ(TrainedStep({"training.zero=0", "training.optimizer=muon"}).memory("optimizer"),
            12 * parameters - 4 * matrices);
  // PyTorch's own optimizers have 16-bit moments only where they update 16-bit weights.
  EXPECT_EQ(TrainedStep({"training.framework=ddp"}).memory("optimizer"), 12 * parameters);
  EXPECT_EQ(TrainedStep({"training.framework=ddp", "training.optimizer_precision=bf16"}).memory("optimizer"),
            4 * parameters);
}

TEST(Recipes, MuonPaysForItsIterationsAndShardsThem) {
  const auto extra = [](const std::string& zero) {
    return TrainedStep({zero, "training.optimizer=muon"}).kernel_time(Part::optimizer) -
           TrainedStep({zero}).kernel_time(Part::optimizer);
  };
  // Five times 4 m^2 n + 2 m^3 for each of a layer's four matrices, whose shorter side is 2,048.
  const double flops = 5 * (4 * 2048 * matrices + layers * 4 * 2 * 2048.0 * 2048 * 2048);
  EXPECT_THAT(flops / extra("training.zero=0"), testing::AllOf(testing::Gt(400e12), testing::Lt(990e12)));
  EXPECT_NEAR(extra("training.zero=1") / extra("training.zero=0"), 1.0 / 8, 0.01);
}

TEST(Recipes, OffloadedActivationsCrossTheHostsLinkTwice) {
  const std::string all = "training.framework.memory.offload_share=1";
  const TrainedStep plain({});
  const TrainedStep offloaded({all, "training.offload=activations"});
  const double kept = saving_of({all}, "training.offload=activations");
  EXPECT_GT(kept, 3 * inner);
  EXPECT_NEAR(offloaded.bytes_of("offload to-host"), micro_batches * layers * kept, 1e3);
  EXPECT_EQ(offloaded.bytes_of("offload from-host"), offloaded.bytes_of("offload to-host"));
  EXPECT_NEAR(offloaded.facts.memory[0].host.value(), 8 * layers * kept, 1e3);
  EXPECT_GT(offloaded.time(), std::max(plain.time(), 2 * offloaded.bytes_of("offload to-host") / 64e9));
}

TEST(Recipes, OffloadedWeightsTakeAllStateToTheHost) {
  const TrainedStep step({"training.framework=deepspeed", "training.offload=weights"});
  const auto parameters = static_cast<double>(step.facts.parameters);
  EXPECT_EQ(step.memory("weights") + step.memory("gradients") + step.memory("optimizer"), 0);
  EXPECT_NEAR(step.facts.memory[0].host.value(), 16 * parameters, 1e3);
  EXPECT_NEAR(step.bytes_of("offload to-host"), micro_batches * 2 * parameters / 8, 1e3);
  EXPECT_NEAR(step.bytes_of("offload from-host"),
              step.bytes_of("offload to-host") + step.bytes_of("data all-gather") / 8, 1e3);
}

TEST(Recipes, AllToAllContextTradesTokensForHeads) {
  const std::vector<std::string> job{"training.parallel.context=8", "training.global_batch=1",
                                     "training.sequence=16384", "training.context_exchange=all-to-all"};
  const TrainedStep step(job);
  // Queries, keys, values and the output, forward and backward.
  EXPECT_EQ(step.bytes_of("context all-to-all"), layers * 2 * tokens * (2 * 2048 + 2 * 1024) * 2);
  EXPECT_EQ(step.count_of("context send-recv"), 0);
  EXPECT_EQ(step.facts.kernels[0],
            TrainedStep({"training.parallel.tensor=8", "training.global_batch=1", "training.sequence=16384"})
                .facts.kernels[0]);
}

TEST(Recipes, APipelineShardsWhatItsFrameworkCan) {
  const std::vector<std::string> job{"training.parallel.pipeline=2", "training.framework=torchtitan"};
  const TrainedStep whole(with(job, {"training.zero=2"}));
  const TrainedStep weights(with(job, {"training.zero=3"}));
  const TrainedStep gradients(
      with(job, {"training.zero=2", "training.framework.memory.whole_pipeline_gradients=false"}));
  EXPECT_EQ(weights.memory("weights"), whole.memory("weights") / 4);
  EXPECT_EQ(weights.memory("gradients"), whole.memory("gradients"));
  EXPECT_EQ(gradients.memory("gradients"), whole.memory("gradients") / 4);
  // Each of 8 micro-batches reduces; each gathers twice, but for the embedding's backward pass.
  EXPECT_NEAR(gradients.bytes_of("data reduce-scatter") / whole.bytes_of("data reduce-scatter"), 8, 1e-9);
  EXPECT_NEAR(weights.bytes_of("data all-gather"), 8 * (2 * whole.bytes_of("data all-gather") - 2 * 32768 * 2048), 1e3);
  EXPECT_THAT(cautions_of({"training.parallel.pipeline=2", "training.framework=nemo", "training.zero=3"}),
              HasSubstr("ZeRO 3 runs as ZeRO 1"));
}

TEST(Recipes, QloraPacksTheFrozenMatricesAndUnpacksThemForEachPass) {
  const TrainedStep lora({"training.lora={rank: 8}"});
  const TrainedStep qlora({"training.lora={rank: 8, frozen_bits: 4}"});
  EXPECT_NEAR(lora.memory("weights") - qlora.memory("weights"), matrices * (16 - 4.127) / 8, 1e3);
  // No faster than the H100's 3.35 TB/s writes them.
  EXPECT_GT(qlora.kernel_time(Part::forward) - lora.kernel_time(Part::forward), micro_batches * 2 * matrices / 3.35e12);
  EXPECT_NEAR(
      lora.memory("weights") - TrainedStep({"training.lora={rank: 8}", "training.precision=fp8"}).memory("weights"),
      matrices, 1e3);
}

TEST(Recipes, WhatCannotBeIsRefusedAndWhatDoesNothingIsNamed) {
  EXPECT_THAT(refusal_of({"training.recompute_layers=2"}), HasSubstr("recompute: full"));
  EXPECT_THAT(refusal_of({"training.recompute=full", "training.recompute_layers=9"}), HasSubstr("8 layers"));
  EXPECT_THAT(refusal_of({"training.offload=weights", "training.zero=1"}), HasSubstr("training.zero to 3"));
  EXPECT_THAT(refusal_of({"training.optimizer_precision=fp4"}), HasSubstr("fp32, bf16 or fp16"));
  EXPECT_THAT(refusal_of({"training.attention_precision=fp4"}), HasSubstr("runs in fp8"));
  EXPECT_THAT(refusal_of({"cluster.node=dgx-a100", "training.attention_precision=fp8"}), HasSubstr("has no fp8"));
  EXPECT_THAT(refusal_of({"model.heads=4", "model.kv_heads=4", "training.parallel.context=8",
                          "training.context_exchange=all-to-all"}),
              HasSubstr("4 heads"));
  EXPECT_THAT(cautions_of({"training.scaling=block"}), HasSubstr("training.scaling without fp8"));
  EXPECT_THAT(cautions_of({"training.recompute_modules=[latent]"}), HasSubstr("without latent attention"));
  EXPECT_THAT(cautions_of({"training.precision=fp8", "training.scaling=mx"}), HasSubstr("mx scaling"));
}

TEST(Recipes, AStepWaitsLongerForTheSlowestOfMoreGpus) {
  const std::vector<std::string> job = with(free_host, {"training.parallel.tensor=8"});
  const TrainedStep even(job);
  const double kernels = even.kernel_time(Part::forward) + even.kernel_time(Part::backward);
  const FrameworkHost host{.variation = 0.01};
  EXPECT_NEAR(TrainedStep(with(job, {"training.framework.host.variation=0.01"})).time() - even.time(),
              host.variation_among(8) * kernels, 1e-9);
  // The expected largest of so many standard normal draws (Tippett 1925).
  EXPECT_EQ(host.variation_among(1), 0);
  for (const auto& [gpus, largest] : {std::pair{2, 0.564}, {8, 1.424}, {100, 2.508}, {1000, 3.241}}) {
    EXPECT_NEAR(host.variation_among(gpus) / (0.01 * largest), 1, 0.05) << gpus;
  }
}

TEST(Recipes, UnfusedAttentionCostsItsOwnPassesAndAFusedKernelNone) {
  const auto attention = [](const std::string& fused, const std::string& factor) {
    return TrainedStep({"training.framework=megatron-2022", "training.flash_attention=" + fused,
                        "training.framework.kernels.unfused_attention_time=" + factor})
        .facts.kernels[static_cast<std::size_t>(KernelKind::attention)];
  };
  EXPECT_NEAR(attention("false", "2") / attention("false", "1"), 2, 1e-9);
  EXPECT_EQ(attention("true", "2"), attention("true", "1"));
}

TEST(Recipes, MegatronRecomputesTheActivationOfExpertsAlone) {
  const std::vector<std::string> job{"training.recompute_modules=[norm, activation]"};
  EXPECT_THAT(cautions_of(job), HasSubstr("as if megatron had: recomputation of this model's `activation`."));
  EXPECT_THAT(cautions_of(with(job, experts)), Not(HasSubstr("as if")));
}

}  // namespace
}  // namespace fabricsim::recipe_tests
