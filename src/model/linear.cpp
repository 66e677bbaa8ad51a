// A matrix product and its tensor-parallel traffic (Shoeybi et al. 2019; Korthikanti et al. 2022).
//
//              forward                       backward
//   columns    [gather] GEMM                 [gather] beside the input gradient; reduce beside the weight gradient
//   rows       GEMM reduce                   [gather] input gradient, weight gradient
//
// The gathers exist under sequence parallelism, which also turns each all-reduce into a reduce-scatter.
#include <algorithm>
#include <utility>

#include "model/block_builder.hpp"

namespace fabricsim::layers {
namespace {

double copies_of(const Linear& linear) { return static_cast<double>(std::max<Count>(1, linear.experts)); }

double matrix_size(const Linear& linear) {
  return copies_of(linear) * static_cast<double>(linear.inputs) * static_cast<double>(linear.outputs);
}

/// A product whose rows are tokens, of which each expert gets a number of its own.
Launch by_tokens(Launch launch) {
  std::get<Gemm>(launch.kernel).grouped = launch.experts > 1;
  return launch;
}

/// A share of the kernel. The host pays for the whole with one of its pieces.
Launch piece_of(Launch launch, double share, bool issues) {
  launch.times *= share;
  launch.host_calls = issues ? launch.host_calls : 0;
  return launch;
}

/// How a wide tensor becomes the narrow operands of a product and of its weight gradient.
struct Casting {
  double reads = 1;          ///< of the wide tensor; two narrow ones are written
  bool two_layouts = false;  ///< those differ by more than a transposition, so a gather carries both
  bool after_gather = false;
};

Casting casting_of(const Recipe& recipe) {
  if (recipe.matmul == Precision::fp4) {
    // NVFP4 finds the tensor's maximum, casts the rows, and casts the columns after a Hadamard transform.
    return {.reads = 3, .two_layouts = true};
  }
  switch (recipe.scaling) {
    case Scaling::tensor:
      return {.reads = recipe.kernels.delayed_scaling ? 1.0 : 2.0};
    case Scaling::row:
      // Each direction finds its maxima and then casts, and a column's maximum needs every rank's tokens.
      return {.reads = 4, .after_gather = true};
    default:
      return {.two_layouts = true};
  }
}

}  // namespace

Launch BlockBuilder::product(const Linear& linear, Count m, Count n, Count k) const {
  const Gemm gemm{.m = m,
                  .n = n,
                  .k = k,
                  .precision = linear.wide ? setup_.recipe.wide : setup_.recipe.matmul,
                  .batch = std::max<Count>(1, linear.experts),
                  .weight_size = linear.wide ? std::nullopt : setup_.recipe.served.weight_size};
  return {.kernel = gemm, .times = 1.0 * linear.pieces, .host_calls = 1.0 * linear.pieces, .experts = linear.experts};
}

/// What the backward pass runs now: nothing if the weights are frozen, or if the schedule puts it off.
Program BlockBuilder::weight_gradient(const Linear& linear) {
  if (!trains()) {
    return {};
  }
  Launch gemm = product(linear, linear.outputs, linear.inputs, ceil_div(linear.tokens, linear.pieces));
  const Bytes buffer = 2 * matrix_size(linear) * setup_.recipe.gradient_size;
  Program ops;
  if (setup_.recipe.kernels.fused_gradient_accumulation) {
    gemm.accumulated = buffer;
    ops = {gemm};
  } else {
    // Under ZeRO 2 and 3 the same traffic packs the gradient for its reduction.
    ops = {gemm, Launch{Elementwise{buffer + matrix_size(linear) * element_size(setup_.recipe.wide)}}};
  }
  if (setup_.recipe.splits_backward) {
    append(block_.weight_gradients, ops);
    return {};
  }
  return ops;
}

/// The part of it that the framework hides goes on in the background.
Program BlockBuilder::hidden_exchange(Operation operation, Bytes size) const {
  const double share = setup_.recipe.tensor_share;
  Program ops;
  if (share < 1) {
    ops.emplace_back(Exchange{Peers::tensor, operation, (1 - share) * size});
  }
  ops.emplace_back(Exchange{Peers::tensor, operation, share * size, true});
  return ops;
}

/// In pieces, the GEMM starts on the rank's own slice, and only the last slice has to wait for the whole gather.
Program BlockBuilder::gather_then(Bytes size, const Launch& gemm) const {
  if (!setup_.sharding.sequence_parallel) {
    return {gemm};
  }
  if (setup_.recipe.tensor_overlap != TensorOverlap::full) {
    return {Exchange{Peers::tensor, Operation::all_gather, size}, gemm};
  }
  const double slice = 1.0 / setup_.sharding.tensor;
  Program ops = hidden_exchange(Operation::all_gather, size);
  append(ops, {piece_of(gemm, 1 - slice, true), Join{Peers::tensor}, piece_of(gemm, slice, false)});
  return ops;
}

Program BlockBuilder::then_reduce(const Launch& gemm, Bytes size) const {
  if (!setup_.sharding.sequence_parallel) {
    return {gemm, Exchange{Peers::tensor, Operation::all_reduce, size}};
  }
  if (setup_.recipe.tensor_overlap != TensorOverlap::full) {
    return {gemm, Exchange{Peers::tensor, Operation::reduce_scatter, size}};
  }
  const double slice = 1.0 / setup_.sharding.tensor;
  Program ops{piece_of(gemm, slice, true)};
  append(ops, hidden_exchange(Operation::reduce_scatter, size));
  append(ops, {piece_of(gemm, 1 - slice, false), Join{Peers::tensor}});
  return ops;
}

Program BlockBuilder::column_backward(const Linear& linear, const Launch& input_gradient, Bytes gathered) {
  const bool scattered = setup_.sharding.sequence_parallel;
  const bool background = setup_.recipe.tensor_overlap != TensorOverlap::none;
  const auto exchange_of = [&](Operation operation, Bytes size) {
    return background ? hidden_exchange(operation, size) : Program{Exchange{Peers::tensor, operation, size}};
  };
  Program ops;
  if (scattered && (trains() || linear.adapted)) {
    ops = exchange_of(Operation::all_gather, gathered);
    append(ops, {input_gradient, Join{Peers::tensor}});
  } else {
    ops = {input_gradient};
  }
  append(ops, exchange_of(scattered ? Operation::reduce_scatter : Operation::all_reduce,
                          setup_.activations(linear.tokens, linear.inputs)));
  append(ops, weight_gradient(linear));
  ops.emplace_back(Join{Peers::tensor});
  return ops;
}

void BlockBuilder::adapter(const Linear& linear) {
  const Count rank = setup_.recipe.lora.value_or(Lora{}).rank;
  const Linear wide{.wide = true};
  for (const auto& [inputs, outputs] : {std::pair{linear.inputs, rank}, {rank, linear.outputs}}) {
    forward({product(wide, linear.tokens, outputs, inputs)});
    backward({product(wide, linear.tokens, inputs, outputs), product(wide, outputs, inputs, linear.tokens)});
    add_weights({.dense = static_cast<double>(inputs * outputs)}, learning_ != Learning::none, 1);
  }
  pointwise(3 * setup_.activations(linear.tokens, linear.outputs),
            3 * setup_.activations(linear.tokens, linear.inputs));
}

/// Five Newton-Schulz iterations on the whole matrix's momentum (Jordan et al. 2024). A tensor group shares the work.
void BlockBuilder::orthogonalise(const Linear& linear) {
  constexpr double iterations = 5;
  const Count tensor = linear.split == Split::none ? 1 : setup_.sharding.tensor;
  const Count inputs = linear.inputs * (linear.split == Split::rows ? tensor : 1);
  const Count outputs = linear.outputs * (linear.split == Split::columns ? tensor : 1);
  const Count side = std::min(inputs, outputs);
  const Count length = std::max(inputs, outputs);
  for (const auto& [n, k] : {std::pair{side, length}, {side, side}, {length, side}}) {
    Launch gemm = product({.experts = linear.experts, .wide = true}, side, n, k);
    gemm.times = iterations / static_cast<double>(tensor);
    block_.update.emplace_back(gemm);
  }
}

/// The matrix's weights, and what makes them ready for each pass.
void BlockBuilder::add_matrix(const Linear& linear) {
  const Recipe& recipe = setup_.recipe;
  const Parameters parameters =
      linear.experts > 0 ? Parameters{.expert = matrix_size(linear)} : Parameters{.dense = matrix_size(linear)};
  add_weights(parameters, trains(), static_cast<int>(copies_of(linear)));
  if (linear.wide) {
    return;
  }
  if (recipe.orthogonalises && trains()) {
    block_.weights.orthogonalised += parameters;
    orthogonalise(linear);
  }
  const Bytes wide = matrix_size(linear) * element_size(recipe.wide);
  const bool packed = recipe.lora && recipe.lora->frozen_bits;
  if (recipe.trains && !trains()) {
    const Bytes saved = wide - matrix_size(linear) * recipe.frozen_size();
    (linear.experts > 0 ? block_.weights.saved_bytes.expert : block_.weights.saved_bytes.dense) += saved.value();
  }
  if (packed) {
    const Program unpack{Launch{Elementwise{wide + matrix_size(linear) * recipe.frozen_size()}}};
    forward(unpack);
    backward(unpack);
    need(wide);
  }
  if (recipe.narrow() && (packed || (recipe.casts_weights && trains()))) {
    const Bytes traffic = wide + matrix_size(linear) * element_size(recipe.matmul);
    dedicated(recipe.kernels.cast_passes, traffic, traffic);
  }
}

void BlockBuilder::linear(const Linear& linear) {
  const Split split = setup_.sharding.tensor > 1 ? linear.split : Split::none;
  const double slice = setup_.sharding.sequence_parallel ? 1.0 / setup_.sharding.tensor : 1;
  const bool narrow = setup_.recipe.narrow() && !linear.wide;
  const double narrowing = narrow ? element_size(setup_.recipe.matmul) / element_size(setup_.recipe.wide) : 1;
  const Bytes input = copies_of(linear) * setup_.activations(linear.tokens, linear.inputs);
  const Bytes output = copies_of(linear) * setup_.activations(linear.tokens, linear.outputs);
  const Bytes own_input = split == Split::columns ? input * slice : input;
  const Bytes own_output = split == Split::rows ? output * slice : output;
  const Count rows = ceil_div(linear.tokens, linear.pieces);
  const Launch gemm = by_tokens(product(linear, rows, linear.outputs, linear.inputs));
  const Launch input_gradient = by_tokens(product(linear, rows, linear.inputs, linear.outputs));

  const Casting casting = casting_of(setup_.recipe);
  const double cast = narrow ? casting.reads + 2 * narrowing : 0;
  const double travels = casting.after_gather ? 1 : narrowing;
  const double gradient_travels = narrow && casting.two_layouts && trains() ? 2 * travels : travels;
  dedicated(setup_.recipe.kernels.cast_passes, cast * (casting.after_gather ? input : own_input), Bytes(0));
  if (split == Split::columns) {
    forward(gather_then(input * travels, gemm));
    backward(column_backward(linear, input_gradient, input * travels));
  } else {
    forward(split == Split::rows ? then_reduce(gemm, output) : Program{gemm});
    backward(weight_gradient(linear));
    backward(split == Split::rows ? gather_then(output * gradient_travels, input_gradient) : Program{input_gradient});
  }
  dedicated(setup_.recipe.kernels.cast_passes, Bytes(0), cast * (casting.after_gather ? output : own_output));

  if (!linear.tied) {
    add_matrix(linear);
  }
  if (linear.adapted) {
    adapter(linear);
  }
  const Bytes for_gradient = trains() || linear.adapted ? own_input * narrowing : Bytes(0);
  if (std::exchange(regenerated_, false)) {
    rebuilt_ += for_gradient;
  } else {
    keep(for_gradient);
  }
  product_outputs_ += own_output;
  need(input + output / linear.pieces);
}

}  // namespace fabricsim::layers
