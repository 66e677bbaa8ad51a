#include <gmock/gmock.h>

#include "model/programs.hpp"

namespace fabricsim::layers {
namespace {

using testing::HasSubstr;

/// One layer of that one part, with the sizes that any kind needs.
Model model_with_kind(LayerKind kind) {
  static const Model plain = preset_model("{layers: 1, hidden: 2048, heads: 32, head_dim: 128, gated: true}");
  Model model = plain;
  model.layer_kinds = {{1, {kind}}};
  model.window = 1024;
  model.experts = 8;
  model.attention_gate = AttentionGate::full;
  model.latent = LatentAttention{.query_rank = 512};
  model.indexer = Indexer{.picks = 512};
  model.compressed.emplace();
  model.linear_attention.emplace();
  model.mamba.emplace();
  return model;
}

TEST(LayerKinds, EachRunsTheWeightsAndProductsThatItCounts) {
  for (const LayerKind kind : all_values<LayerKind>()) {
    SCOPED_TRACE(name_of(kind));
    const Model model = model_with_kind(kind);
    const Sequences group{2, 8192};
    const Block block = transformer_network({.model = model, .batch = {{group}}}).at(1);
    const WeightCount weights = weights_of(model, layer_at(model, 0));
    EXPECT_EQ(block.weights.all.total(), static_cast<double>(weights.with(model.experts)));
    const double counted = static_cast<double>(weights.matrices_with(model.active_experts())) +
                           multiplies_of(model, layer_at(model, 0), group);
    EXPECT_NEAR(product_flops(block.forward) / (2 * counted * 2 * 8192), 1, 0.005);
    // Fused kernels compute their scores or states again.
    EXPECT_THAT(product_flops(block.backward) / product_flops(block.forward),
                testing::AllOf(testing::Ge(2 - 1e-9), testing::Lt(2.7)));
  }
}

TEST(LayerKinds, AContextGroupSharesEachKindsWorkAndMemory) {
  for (const LayerKind kind : all_values<LayerKind>()) {
    SCOPED_TRACE(name_of(kind));
    const Model model = model_with_kind(kind);
    const BatchShape batch{{{1, 32768}}};
    const Block whole = transformer_network({.model = model, .batch = batch}).at(1);
    const Block part = transformer_network({.model = model, .sharding = {.context = 4}, .batch = batch}).at(1);
    EXPECT_NEAR(4 * product_flops(part.forward) / product_flops(whole.forward), 1, 0.01);
    // Block-sparse attention also keeps the other three ranks' keys and values.
    const Bytes gathered(kind == LayerKind::block_sparse_attention ? 2.0 * 3 * 8192 * 2 * 4096 : 0);
    EXPECT_NEAR(4 * (part.kept - gathered) / whole.kept, 1, 0.1);
  }
}

TEST(LayerKinds, ContextTrafficIsWhatEachKindNeeds) {
  const auto traffic = [](LayerKind kind, Count sequence, Operation operation) {
    const Model model = model_with_kind(kind);
    const Block block =
        transformer_network({.model = model, .sharding = {.context = 4}, .batch = {{{1, sequence}}}}).at(1);
    return exchanged(block.forward, Peers::context, operation).value() / 2;
  };
  // In: queries, keys, values, the gate, and two numbers for each head. Out: the values.
  EXPECT_EQ(traffic(LayerKind::gated_delta_net, 4096, Operation::all_to_all), 1024 * (4 * 4096 + 64 + 4096));
  EXPECT_EQ(traffic(LayerKind::mamba, 4096, Operation::all_to_all), 1024 * (2 * 8192 + 2 * 8 * 128 + 128 + 8192));
  // Each rank's state and its transition, at 32 bits, however long the sequence is.
  EXPECT_EQ(traffic(LayerKind::kimi_delta_attention, 65536, Operation::all_gather), 2 * 4 * 32 * 128 * 256);
  EXPECT_EQ(traffic(LayerKind::sparse_attention, 4096, Operation::all_gather), 4096 * (576 + 128));
  EXPECT_EQ(traffic(LayerKind::shared_sparse_attention, 4096, Operation::all_gather), 4096 * 576);
  EXPECT_EQ(traffic(LayerKind::compressed_attention, 4096, Operation::all_gather), 4096 * (128 + 1));
  // A rank that holds whole chunks needs nobody; one that holds half of one needs its neighbour.
  EXPECT_EQ(traffic(LayerKind::chunked_attention, 4096, Operation::send_recv), 0);
  EXPECT_EQ(traffic(LayerKind::chunked_attention, 2048, Operation::send_recv), 512 * 2 * 4096);
}

TEST(LayerKinds, SparseAttentionGrowsOnlyByItsIndexer) {
  const Model model = preset_model("deepseek-v3.2");
  const auto at = [&](Count position) { return 2 * multiplies_of(model, layer_at(model, 0), {1, 1, position}); };
  EXPECT_DOUBLE_EQ(at(100'000), 256 * 64 * 100'000.5 + 2.0 * 128 * (576 + 512) * 2048);
}

TEST(LayerKinds, LatentExpertsSendTheNarrowWidth) {
  Model model = model_with_kind(LayerKind::experts);
  const auto sent = [&] {
    const Block block = transformer_network({.model = model, .sharding = {.expert = 8}, .batch = {{{1, 4096}}}}).at(1);
    return exchanged(block.forward, Peers::expert, Operation::all_to_all);
  };
  const Bytes wide = sent();
  model.expert_latent = 512;
  EXPECT_DOUBLE_EQ(wide / sent(), 4);
}

TEST(LayerKinds, ExpertsAddTheirBiasesInPassesOfTheirOwn) {
  Model model = model_with_kind(LayerKind::experts);
  const auto streamed = [&](Biases biases) {
    model.biases = biases;
    const Block block = transformer_network({.model = model, .batch = {{{1, 4096}}}}).at(1);
    Bytes total;
    for (const Op& op : block.forward) {
      const auto* launch = std::get_if<Launch>(&op);
      const auto* pass = launch != nullptr ? std::get_if<Elementwise>(&launch->kernel) : nullptr;
      total += pass != nullptr ? pass->bytes : Bytes(0);
    }
    return total.value();
  };
  const Count outputs = (model.gated ? 2 : 1) * model.expert_width() + model.hidden;
  // Each is read and written, in two bytes.
  EXPECT_EQ(streamed(Biases::all) - streamed(Biases::none),
            static_cast<double>(4 * outputs * 4096 * model.active_experts()));
}

TEST(LayerKinds, EachSaysHowItCannotBeSplit) {
  const auto problem = [](const std::string& name, const Sharding& sharding) {
    const auto found = split_problem(preset_model(name), sharding);
    return found ? found->degree + (": " + found->problem) : "";
  };
  EXPECT_EQ(problem("qwen3-next-80b-a3b", {.tensor = 2, .context = 8}), "");
  EXPECT_EQ(problem("qwen3-next-80b-a3b", {.tensor = 4, .context = 8}),
            "context: tensor 4 x context 8 does not divide the 16 key heads of linear attention");
  EXPECT_EQ(problem("kimi-linear-48b-a3b", {.tensor = 8, .context = 64}), "");
  EXPECT_THAT(problem("nemotron-3-nano-30b-a3b", {.tensor = 16}), HasSubstr("the 8 groups of Mamba"));
  EXPECT_THAT(problem("nemotron-3-nano-30b-a3b", {.tensor = 8, .context = 16}), HasSubstr("the 64 heads of Mamba"));
  EXPECT_THAT(problem("deepseek-v4-flash", {.tensor = 16}), HasSubstr("the 8 groups of heads"));
}

}  // namespace
}  // namespace fabricsim::layers
