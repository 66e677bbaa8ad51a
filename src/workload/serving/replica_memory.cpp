#include "workload/serving/replica_memory.hpp"

#include "model/transformer_network.hpp"
#include "workload/serving/serving_rules.hpp"

namespace fabricsim::server {
namespace {

CacheSizes cache_sizes(const Model& model, const layers::CachedState& state, Bytes element) {
  return {.per_token = static_cast<double>(state.per_token) * element,
          .per_recent_token = static_cast<double>(state.per_recent_token) * element,
          .window = model.window,
          .fixed = static_cast<double>(state.fixed) * element};
}

/// The blocks of the largest step.
layers::Network largest_step(const ReplicaSetup& setup) {
  const Count tokens = setup.role == Role::decode
                           ? std::min(setup.max_batch_tokens, setup.serving.max_batch.value() * (1 + setup.drafts()))
                           : setup.max_batch_tokens;
  layers::LayerSetup layers = setup.layers_for({1, tokens, 0});
  layers.recipe.served.pooled_batches = setup.parallel.attention_data;
  return layers::transformer_network(layers);
}

/// Earlier stages take the layers that are left over, since the last also has the logits.
ReplicaMemory stage_memory(const ReplicaSetup& setup, const layers::Network& network, int stage) {
  const Model& model = setup.model;
  const int stages = setup.parallel.pipeline;
  const auto first_of = [&](int index) {
    return index * (model.layers / stages) + std::min(index, model.layers % stages);
  };
  ReplicaMemory memory;
  layers::CachedState state;
  const auto add_layer = [&](int index) {
    const layers::Block& block = network.at(index + 1);
    memory.weights +=
        block.weights.all.dense * setup.dense.size + block.weights.all.expert * setup.recipe.served.experts.size;
    memory.activations = std::max(memory.activations, block.working);
    for (const LayerKind kind : layers::layer_at(model, index)) {
      const layers::CachedState part = layers::sublayer_of(kind).state(model, setup.sharding);
      state = {state.per_token + part.per_token, state.per_recent_token + part.per_recent_token,
               state.fixed + part.fixed};
    }
  };
  for (int index = first_of(stage); index < first_of(stage + 1); ++index) {
    add_layer(index);
  }
  const Bytes wide = element_size(CacheFormat::bf16);
  memory.weights += stage == 0 ? network.at(0).weights.all.total() * wide : Bytes(0);
  if (stage + 1 == stages) {
    memory.weights += network.at(model.layers + 1).weights.all.total() * wide;
    // The logits of a full batch, and their probabilities.
    const Count sampled = std::min(setup.serving.max_batch.value(), setup.max_batch_tokens);
    memory.activations = std::max(
        memory.activations, 2 * static_cast<double>(sampled * model.vocab) * fabricsim::element_size(Precision::fp32));
    if (setup.drafts() > 0) {
      add_layer(model.layers - 1);
    }
  }
  memory.sizes = cache_sizes(model, state, setup.cached_size);
  // A recurrent state is never narrowed.
  memory.sizes.fixed = static_cast<double>(state.fixed) * wide +
                       memory.sizes.per_token * static_cast<double>(setup.serving.engine.memory.page - 1) / 2;
  return memory;
}

}  // namespace

CacheSizes whole_cache(const Model& model, int tensor, Bytes element) {
  const layers::CachedState state = layers::cached_state(model, {.tensor = tensor});
  CacheSizes sizes = cache_sizes(model, state, element);
  sizes.fixed = static_cast<double>(state.fixed) * element_size(CacheFormat::bf16);
  return sizes;
}

ReplicaMemory replica_memory(const ReplicaSetup& setup, Bytes capacity) {
  const Serving& serving = setup.serving;
  const EngineMemory& engine = serving.engine.memory;
  const layers::Network network = largest_step(setup);
  const ServingRequest longest = longest_request(serving);
  const Count length = longest.input + (setup.role == Role::prefill ? 1 : longest.output + setup.drafts());
  std::vector<ReplicaMemory> stages;
  for (int stage = 0; stage < setup.parallel.pipeline; ++stage) {
    ReplicaMemory& memory = stages.emplace_back(stage_memory(setup, network, stage));
    memory.capacity = capacity;
    memory.activations += engine.runtime + (setup.parallel.stage_gpus() > 1 ? engine.communication : Bytes(0));
    const Bytes left = (serving.kv_share ? 1 : engine.usable) * capacity - memory.weights - memory.activations;
    memory.cache = left > Bytes(0) ? serving.kv_share.value_or(engine.kv_share) * left : left;
    memory.needed = memory.sizes.of(length);
  }
  return std::ranges::min(stages, {}, [](const ReplicaMemory& memory) {
    return memory.fits() ? memory.cache / std::max(memory.needed, Bytes(1)) : (memory.cache - memory.needed).value();
  });
}

}  // namespace fabricsim::server
