#include "workload/training/step_plan.hpp"

#include <cmath>

#include "model/layer_list.hpp"

namespace fabricsim::trainer {
namespace {

/// What does not divide goes first to the middle chunks, which have neither the embedding nor the loss.
std::vector<int> even_layers(int layers, int chunks) {
  std::vector<int> counts(chunks, layers / chunks);
  for (int extra = 0; extra < layers % chunks; ++extra) {
    ++counts[(extra + 1) % (chunks - 1)];
  }
  return counts;
}

/// The last chunk counts the output layer, and those of multi-token prediction, as so many layers as have their
/// weights.
std::vector<int> balanced_layers(const Model& model, int chunks) {
  const Count layer =
      weights_of(model, layers::layer_at(model, model.layers - 1)).matrices_with(model.active_experts());
  const double output = static_cast<double>(model.vocab * model.hidden) / static_cast<double>(layer);
  const double loss = output + model.mtp_layers * (1 + output);
  const int last =
      std::clamp(static_cast<int>(std::lround((model.layers + loss) / chunks - loss)), 0, model.layers - chunks + 1);
  std::vector<int> counts = even_layers(model.layers - last, chunks - 1);
  counts.push_back(last);
  return counts;
}

}  // namespace

StepPlan::StepPlan(const Hardware& hardware, const Model& model, const Training& training)
    : setup(hardware, model, training),
      layer_setup(setup.layer_setup()),
      network(setup.architecture.network(layer_setup)),
      pipeline(rule_of(setup.layout.schedule), setup.layout.pipeline_shape()) {
  int end = 1;  // past the embedding
  for (const int layers : chunk_layers(model, training, setup.layout.chunks())) {
    end += layers;
    chunks.push_back({chunks.empty() ? 0 : chunks.back().end, end});
  }
  chunks.back().end = static_cast<int>(network.sequence.size());
}

Weights StepPlan::weights_of(BlockRange range) const {
  Weights weights;
  for (int position = range.first; position < range.end; ++position) {
    weights += network.at(position).weights;
  }
  return weights;
}

Weights StepPlan::stage_weights(int stage) const {
  Weights weights;
  for (const Holding& held : pipeline.held_by(stage)) {
    weights += weights_of(chunks[held.chunk]);
  }
  return weights;
}

Bytes StepPlan::send_size() const {
  const Bytes stream = layer_setup.residual_stream();
  return setup.scatters_sends() ? stream / setup.layout.tensor : stream;
}

}  // namespace fabricsim::trainer

std::vector<int> fabricsim::chunk_layers(const Model& model, const Training& training, int chunks) {
  if (!training.stage_layers.empty()) {
    return training.stage_layers;
  }
  // Multi-token prediction puts a layer and a second loss on the last chunk, which every recipe makes room for.
  const bool balances = training.framework.communication.balance_stages || model.mtp_layers > 0;
  if (balances && chunks > 1 && chunks <= model.layers) {
    return trainer::balanced_layers(model, chunks);
  }
  return trainer::even_layers(model.layers, chunks);
}
