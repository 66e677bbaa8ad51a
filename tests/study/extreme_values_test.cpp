// Every number that a scenario holds, at each end of its range: the answer is finite, or the input is refused.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>
#include <map>

#include "core/text.hpp"
#include "scenario/bind.hpp"
#include "study/simulate.hpp"
#include "support/scenarios.hpp"

namespace fabricsim {
namespace {

/// A base unit of the slot's quantity, with its space; empty for a plain number.
std::string base_unit(const Slot& slot) {
  const std::map<std::string, std::string> units{{"size", " B"},  {"bandwidth", " B/s"},
                                                 {"time", " s"},  {"frequency", " Hz"},
                                                 {"power", " W"}, {"compute rate", " FLOP/s"}};
  return units.contains(slot.type_name()) ? units.at(slot.type_name()) : "";
}

void add_extreme_settings(const Key& key, Slot& slot, const std::string& path, std::vector<std::string>& settings) {
  const bool is_count = slot.kind() == Slot::Kind::count;
  if (is_count || slot.kind() == Slot::Kind::number || slot.kind() == Slot::Kind::quantity) {
    const double least_positive = is_count ? 1 : 1e-30;
    const double least = key.minimum.value_or(key.above_zero ? least_positive : 0);
    for (const double value : {least, key.maximum.value_or(is_count ? 2e9 : 1e30)}) {
      settings.push_back(fmt::format("{}={}{}", path, value, base_unit(slot)));
    }
  } else if (slot.is_set()) {
    for (const Key& inner : slot.keys()) {
      add_extreme_settings(inner, *inner.slot, path + (path.empty() ? "" : ".") + std::string(inner.name), settings);
    }
    for (const std::string& name : slot.names()) {
      add_extreme_settings(key, *slot.entry(name), join({path, name}, "."), settings);
    }
  }
}

/// Tries the least and the most of each number under `prefix`.
void expect_finite_answers(const std::string& job, const std::string& prefix) {
  Scenario scenario = scenario_from(job);
  std::vector<std::string> settings;
  const Key root = key("", scenario, "");
  add_extreme_settings(root, *root.slot, "", settings);
  std::erase_if(settings, [&](const std::string& setting) { return !setting.starts_with(prefix); });

  std::size_t answered = 0;
  for (const std::string& setting : settings) {
    SCOPED_TRACE(setting);
    EXPECT_NO_THROW(input_error_of([&] {
      for (const JobResult& result : simulate(scenario_from(job, {setting})).jobs) {
        const StepFacts facts = result.training.value_or(StepFacts{});
        EXPECT_TRUE(std::isfinite(result.step_time.value()) && result.step_time > Seconds{});
        EXPECT_TRUE(std::isfinite(fullest_stage(facts).peak.value()));
        EXPECT_GT(facts.parameters, 0);
        EXPECT_LE(mfu(facts, result.step_time), 1);
        ++answered;
      }
    }));
  }
  EXPECT_GT(answered, settings.size() / 2);
}

TEST(ExtremeValues, GiveAFiniteAnswerOrAnInputError) {
  const std::string job = R"(
cluster: {node: {base: dgx-h100, gpus: 4, nics: 4}, nodes: 2}
model: {layers: 2, hidden: 1024, heads: 8, vocab: 4096, experts: 4, experts_per_token: 2}
training: {global_batch: 4, sequence: 512, parallel: {tensor: 2, pipeline: 2, expert: 2}})";
  expect_finite_answers(job, "");
}

TEST(ExtremeValues, DoSoInEveryKindOfLayer) {
  expect_finite_answers(R"(
cluster: {node: dgx-h100, gpus_per_node: 2}
model:
  {layers: 4, hidden: 1024, heads: 8, vocab: 4096, window: 128, experts: 4, expert_latent: 256, residual_streams: 2,
   layer_kinds: [{parts: [mamba-2, gated-delta-net]}, {parts: [kimi-delta-attention, sparse-attention]},
                 {parts: [compressed-sparse-attention, experts]}, {parts: [compressed-attention, chunked-attention]}],
   mamba: {heads: 8}, linear_attention: {heads: 8}, latent: {kv_rank: 128}, indexer: {heads: 4}, compressed: {ratio: 16},
   mtp_layers: 1, vision: {images: 1, patches: 64, layers: 1}}
training: {global_batch: 1, sequence: 512, parallel: {context: 2}})",
                        "model.");
}

}  // namespace
}  // namespace fabricsim
