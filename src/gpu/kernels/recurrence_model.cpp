// Linear attention and state-space layers in chunks, as flash-linear-attention and Mamba-2's kernels run them. Tokens
// meet one another within a chunk, and earlier chunks through a state of key_dim x value_dim for each head:
//
//   within chunks   [c0] [c1] [c2]     side by side; the delta rule also inverts a triangle in each
//   states           S0 -> S1 -> S2    one after another, in each head
//   outputs         [c0] [c1] [c2]     side by side
//
// What one launch hands to the next goes through memory, which bounds most of them.

#include <algorithm>
#include <cmath>

#include "gpu/kernels/kernel_models.hpp"
#include "gpu/kernels/launch.hpp"
#include "gpu/kernels/occupancy.hpp"
#include "gpu/kernels/stream.hpp"

namespace fabricsim {
namespace {

/// A block holds this many columns of a state.
constexpr double state_columns = 64;

/// One launch, for each token of one head.
struct ChunkPass {
  double flops = 0;
  double read = 0;  ///< elements
  double written = 0;
  bool serial = false;  ///< a block takes all chunks of its head in turn
};

KernelEstimate model_pass(const Gpu& gpu, const Recurrence& kernel, const ChunkPass& pass) {
  const MathUnit unit = math_unit(gpu, kernel.precision);
  const double chunks = std::ceil(real(kernel.sequence) / real(kernel.chunk));
  const double heads = real(kernel.batch) * real(kernel.heads);
  const double blocks = heads * (pass.serial ? std::ceil(real(kernel.value_dim) / state_columns) : chunks);
  const double tokens = heads * real(kernel.sequence);
  const Bytes element = element_size(kernel.precision);
  Launch launch{.grid = place_blocks(gpu, {.threads = 256, .registers = gpu.sm.registers / 2}, blocks),
                .flops = Flops(tokens * pass.flops),
                .bytes = tokens * (pass.read + pass.written) * element,
                .clock = unit.clock,
                .exposed_share = gpu.libraries.gemm.exposed_share};
  launch.grid.algorithm = "chunked recurrence";
  launch.grid.tile = {kernel.chunk, kernel.value_dim, kernel.key_dim};
  const double of_busiest_sm = std::ceil(blocks / gpu.sms) / blocks;
  const Flops padded(heads * chunks * real(kernel.chunk) * pass.flops);
  ResourceTimes& times = launch.resources;
  times[Resource::math] = of_busiest_sm * padded / (unit.rate * gpu.libraries.attention.efficiency);
  times[Resource::l2] = cache_time(gpu, gpu.l2, launch.bytes, of_busiest_sm * launch.bytes);
  times[Resource::dram] = dram_time(gpu, tokens * pass.read * element, tokens * pass.written * element);
  // Each chunk's loads come before its products, and those before its stores.
  times[Resource::in_flight] = launch.grid.waves * (pass.serial ? chunks : 1) * 2 * gpu.memory.latency;
  times[Resource::fill_drain] = gpu.memory.latency;
  times[Resource::launch] = gpu.libraries.launch;
  launch.math_energy = math_energy(gpu, unit, kernel.precision, launch.flops);
  return run(gpu, launch);
}

/// The three launches of the forward pass.
std::array<ChunkPass, 3> forward_passes(const Recurrence& kernel) {
  const double key = real(kernel.key_dim);
  const double value = real(kernel.value_dim);
  const double chunk = real(kernel.chunk);
  const double state = key * value / chunk;
  if (kernel.rule == RecurrenceRule::decay) {
    // The heads of a group share their keys, queries and scores. A chunk's own state is written at 32 bits.
    const double share = real(kernel.key_heads) / real(kernel.heads);
    return {{{2 * chunk * key * share + 2 * key * value, 2 * key * share + value, 2 * chunk * share + 2 * state},
             {0, 2 * state, state, true},
             {2 * key * value + 2 * chunk * value, (key + 2 * chunk) * share + value + state, value}}};
  }
  // Every launch reads a decay for each channel at 32 bits.
  const double decay = kernel.rule == RecurrenceRule::channel_delta ? 2 * key : 0;
  return {{{chunk * (4 * key + 2 * value), 2 * key + value + 3 * chunk + decay, key + value + 3 * chunk},
           {4 * key * value, 2 * key + value + decay, value + state, true},
           {2 * key * value + 2 * chunk * (key + value), 2 * key + value + state + decay, value}}};
}

/// Too few tokens for a chunk: each reads the state, updates it on the vector units, and the last writes it back.
KernelEstimate token_by_token(const Gpu& gpu, const Recurrence& kernel) {
  math_unit(gpu, kernel.precision);
  const double heads = real(kernel.batch) * real(kernel.heads);
  const double state = heads * real(kernel.key_dim) * real(kernel.value_dim);
  const double tokens = heads * real(kernel.sequence);
  const Bytes element = element_size(kernel.precision);
  return model_stream(gpu,
                      {.algorithm = "token by token",
                       .read = (state + tokens * real(2 * kernel.key_dim + kernel.value_dim)) * element,
                       .written = (state + tokens * real(kernel.value_dim)) * element,
                       .flops = Flops((kernel.rule == RecurrenceRule::decay ? 5 : 7) * state * real(kernel.sequence)),
                       .cold = true});
}

}  // namespace

KernelEstimate model_kernel(const Gpu& gpu, const Recurrence& kernel) {
  if (!kernel.backward && kernel.sequence <= longest_stepwise_recurrence) {
    return token_by_token(gpu, kernel);
  }
  const std::array<ChunkPass, 3> passes = forward_passes(kernel);
  KernelEstimate estimate = followed_by(model_pass(gpu, kernel, passes[0]), model_pass(gpu, kernel, passes[1]));
  if (!kernel.backward) {
    return followed_by(estimate, model_pass(gpu, kernel, passes[2]));
  }
  // The states are not kept, so the first two launches run again. Then each launch has one that reads its inputs and
  // its output's gradient, and writes its inputs' gradients.
  for (const ChunkPass& pass : passes) {
    estimate = followed_by(estimate,
                           model_pass(gpu, kernel, {2 * pass.flops, pass.read + pass.written, pass.read, pass.serial}));
  }
  return estimate;
}

}  // namespace fabricsim
