#include "model/block_builder.hpp"

#include <algorithm>
#include <utility>

namespace fabricsim::layers {
namespace {

Operation mirror_of(Operation operation) {
  if (operation == Operation::all_gather) {
    return Operation::reduce_scatter;
  }
  return operation == Operation::reduce_scatter ? Operation::all_gather : operation;
}

}  // namespace

void append(Program& program, const Program& more) { program.insert(program.end(), more.begin(), more.end()); }

void extend(Block& block, const Block& next) {
  append(block.forward, next.forward);
  append(block.recompute, next.recompute);
  block.backward.insert(block.backward.begin(), next.backward.begin(), next.backward.end());
  append(block.weight_gradients, next.weight_gradients);
  append(block.update, next.update);
  block.weights += next.weights;
  block.kept += next.kept;
  block.working = std::max(block.working, next.working);
  block.offloaded += next.offloaded;
  block.kept_logits += next.kept_logits;
  block.working_logits = std::max(block.working_logits, next.working_logits);
}

void BlockBuilder::forward(const Program& ops) { append(block_.forward, ops); }

void BlockBuilder::backward(const Program& ops) {
  block_.backward.insert(block_.backward.end(), ops.rbegin(), ops.rend());
}

void BlockBuilder::recompute(const Program& ops) { append(block_.recompute, ops); }

void BlockBuilder::hold_logits(Bytes kept, Bytes working) {
  block_.kept_logits = kept;
  block_.working_logits = working;
}

void BlockBuilder::keep_attention_output(Bytes size) {
  note_attention_output(size);
  const Recipe& recipe = setup_.recipe;
  if (recipe.narrow() && recipe.narrow_activation_inputs) {
    keep(size * ((Bytes(1.5) - element_size(recipe.matmul)) / element_size(recipe.wide)));  // with the projection's
  } else if (recipe.narrow() || (!trains() && !recipe.lora)) {
    keep(size);
  }
}

void BlockBuilder::add_weights(Parameters parameters, bool trained, int matrices) {
  block_.weights.all += parameters;
  if (trained) {
    block_.weights.trained += parameters;
    block_.weights.matrices += matrices;
  }
}

Launch BlockBuilder::pass_over(const Kernel& kernel, double host_calls) const {
  return {.kernel = kernel,
          .times = setup_.recipe.kernels.pointwise_passes,
          .host_calls = setup_.recipe.compiled ? std::min(1.0, host_calls) : host_calls};
}

void BlockBuilder::pointwise(Bytes forward_traffic, Bytes backward_traffic, double host_calls) {
  dedicated(setup_.recipe.kernels.pointwise_passes, forward_traffic, backward_traffic, host_calls);
}

void BlockBuilder::dedicated(double passes, Bytes forward_traffic, Bytes backward_traffic, double host_calls) {
  for (const auto& [program, traffic] :
       {std::pair{&block_.forward, forward_traffic}, {&block_.backward, backward_traffic}}) {
    if (traffic > Bytes(0)) {
      Launch launch = pass_over(Elementwise{traffic}, host_calls);
      launch.times = passes;
      program->emplace_back(launch);
    }
  }
}

void BlockBuilder::norm(Count rows, Count width) {
  block_.forward.emplace_back(pass_over(LayerNorm{.m = rows, .n = width, .precision = setup_.recipe.wide}));
  block_.backward.emplace_back(
      pass_over(LayerNorm{.m = rows, .n = width, .precision = setup_.recipe.wide, .backward = true}));
  keep(setup_.activations(rows, width));
}

void BlockBuilder::exchange(Peers peers, Operation operation, Bytes size) {
  if (setup_.sharding.size_of(peers) > 1) {
    block_.forward.emplace_back(Exchange{peers, operation, size});
    block_.backward.emplace_back(Exchange{peers, mirror_of(operation), size});
  }
}

bool BlockBuilder::run_again(Module module, const Mark& start) {
  if (!setup_.recipe.recompute_modules.has(module)) {
    return false;
  }
  block_.recompute.resize(start.recompute);  // modules within this one do not run twice
  block_.recompute.insert(block_.recompute.end(), block_.forward.begin() + static_cast<std::ptrdiff_t>(start.forward),
                          block_.forward.end());
  return true;
}

void BlockBuilder::recompute_output(Module module, const Mark& start) { regenerated_ = run_again(module, start); }

void BlockBuilder::recompute_tensors(Module module, const Mark& start, Bytes size) {
  if (run_again(module, start)) {
    block_.kept -= size * setup_.recipe.kept_activations;
    rebuilt_ += size * setup_.recipe.kept_activations;
  }
}

void BlockBuilder::recompute_module(Module module, const Mark& start, Bytes input) {
  if (run_again(module, start)) {
    const Bytes kept = std::min(block_.kept, start.kept + (start.regenerated ? Bytes(0) : input));
    rebuilt_ += block_.kept - kept;
    block_.kept = kept;
  }
}

void BlockBuilder::offload_kept() {
  if (learning_ == Learning::none) {
    return;
  }
  block_.offloaded = setup_.recipe.offloaded_share * block_.kept;
  block_.kept -= block_.offloaded;
  block_.working += 2 * block_.offloaded;  // its own, and its neighbour's on their way
  block_.forward.emplace(block_.forward.begin(), Exchange{Peers::host, Operation::to_host, block_.offloaded, true});
  block_.forward.emplace_back(Join{});
  block_.backward.emplace(block_.backward.begin(), Join{});
  block_.backward.emplace_back(Exchange{Peers::host, Operation::from_host, block_.offloaded, true});
}

void BlockBuilder::add_under(const LayerSetup& other, const std::function<void(BlockBuilder&)>& write) {
  BlockBuilder inner(other, learning_);
  inner.block_ = std::move(block_);
  write(inner);
  block_ = std::move(inner.block_);
  attention_outputs_ += inner.attention_outputs_;
  product_outputs_ += inner.product_outputs_;
}

void BlockBuilder::recompute_all(Bytes input) {
  block_.recompute = block_.forward;
  block_.working += block_.kept;
  block_.kept = input;
}

void BlockBuilder::recompute_by_turns(Bytes input) {
  for (const Op& op : block_.forward) {
    if (const auto* launch = std::get_if<Launch>(&op);
        launch != nullptr && !std::holds_alternative<Attention>(launch->kernel)) {
      Launch again = *launch;
      again.times /= std::holds_alternative<Gemm>(again.kernel) ? 2 : 1;
      block_.recompute.emplace_back(again);
    }
  }
  const Bytes kept = std::min(block_.kept, input + attention_outputs_ + product_outputs_ / 2);
  block_.working += block_.kept - kept;
  block_.kept = kept;
}

Block BlockBuilder::finish() {
  block_.working += rebuilt_;
  std::reverse(block_.backward.begin(), block_.backward.end());
  if (learning_ == Learning::none) {
    block_.backward.clear();
    block_.recompute.clear();
    block_.kept = Bytes(0);
  }
  return std::move(block_);
}

}  // namespace fabricsim::layers
