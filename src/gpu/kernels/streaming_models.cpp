// The kernels that memory bounds, each as the bytes that it moves and the loads that its threads keep in flight.

#include <algorithm>
#include <cmath>

#include "gpu/kernels/kernel_models.hpp"
#include "gpu/kernels/launch.hpp"
#include "gpu/kernels/stream.hpp"

namespace fabricsim {
namespace {

constexpr double most_block_threads = 1024;
constexpr double adam_flops = 12;

/// Throws for a precision that the GPU lacks.
Bytes checked_element_size(const Gpu& gpu, Precision precision) {
  math_unit(gpu, precision);
  return element_size(precision);
}

/// A kernel in which each block reduces one row, and then rewrites it.
struct RowKernel {
  double rows = 1;
  double columns = 1;
  Precision precision = Precision::bf16;
  double inputs = 1;  ///< matrices that it reads
  double rereads = 0;
  double least_threads = 0;  ///< of a block
  double flops_per_element = 0;
  bool fused = true;
};

KernelEstimate model_rows(const Gpu& gpu, const RowKernel& kernel) {
  const Bytes element = checked_element_size(gpu, kernel.precision);
  const Bytes matrix = kernel.rows * kernel.columns * element;
  Stream stream{.algorithm = "rows held on the chip",
                .read = kernel.inputs * matrix,
                .written = matrix,
                .flops = Flops(kernel.flops_per_element * kernel.rows * kernel.columns),
                .precision = kernel.precision};
  // A fused kernel holds its row in registers, so it too must read again a row that outgrows them.
  const Bytes row = kernel.inputs * kernel.columns * element;
  const bool held = kernel.fused && row <= std::max(gpu.sm.registers / 2, gpu.sm.shared_memory);
  const double capacity = real(concurrent_threads(gpu));
  const double row_threads =
      kernel.fused ? most_block_threads : std::clamp(capacity / kernel.rows, kernel.least_threads, most_block_threads);
  if (!held) {
    // A row is still in the cache for its next reading unless the other resident rows have pushed it out.
    const Bytes resident = std::min(kernel.rows, capacity / row_threads) * row;
    const double missed = std::clamp(resident / (gpu.libraries.usable_cache * outer_cache(gpu).size) - 0.5, 0.0, 1.0);
    stream.algorithm = "rows read again for each step";
    stream.cached_reads = kernel.rereads * (1 - missed) * stream.read;
    stream.read *= 1 + kernel.rereads * missed;
  }
  if (!kernel.fused) {
    stream.threads = std::ceil(kernel.rows * std::min(row_threads, kernel.columns));
    stream.bytes_per_thread = gpu.libraries.streaming.row_loads * element;
  }
  return model_stream(gpu, stream);
}

/// A teaching kernel's stream. Its data starts in DRAM, as in the textbook exercise.
Stream lesson(const Gpu& gpu, double elements, Precision precision, const Parallelism& parallelism,
              double loads_of_element) {
  const Bytes element = checked_element_size(gpu, precision);
  const double threads = parallelism.threads > 0 ? std::min(real(parallelism.threads), elements) : elements;
  const double loads = parallelism.loads > 0 ? real(parallelism.loads) : loads_of_element;
  // A thread cannot have more loads in flight than it makes.
  const double all_loads = loads_of_element * std::ceil(elements / threads);
  return {.read = elements * element,
          .written = elements * element,
          .precision = precision,
          .threads = threads,
          .bytes_per_thread = std::min(loads, all_loads) * element,
          .cold = true};
}

}  // namespace

KernelEstimate model_kernel(const Gpu& gpu, const Elementwise& elementwise) {
  // Between an activation, which writes half of its bytes, and a sum, which writes a third.
  constexpr double written_share = 0.4;
  return model_stream(gpu,
                      {.read = (1 - written_share) * elementwise.bytes, .written = written_share * elementwise.bytes});
}

KernelEstimate model_kernel(const Gpu& gpu, const LayerNorm& norm) {
  const KernelEstimate rows = model_rows(gpu, {.rows = real(norm.m),
                                               .columns = real(norm.n),
                                               .precision = norm.precision,
                                               .inputs = norm.backward ? 2.0 : 1.0,
                                               .rereads = 1,
                                               .least_threads = gpu.libraries.streaming.layer_norm_threads,
                                               .flops_per_element = norm.backward ? 12.0 : 8.0,
                                               .fused = norm.fused});
  if (!norm.backward) {
    return rows;
  }
  // The gradients of scale and shift are sums down the columns: of each SM's partial sums, or else of both inputs.
  const Bytes row = real(norm.n) * element_size(norm.precision);
  const double summed_rows = norm.fused ? std::min(real(norm.m), real(gpu.sms)) : real(norm.m);
  return followed_by(rows, model_stream(gpu, {.read = 2 * summed_rows * row, .written = 2 * row}));
}

KernelEstimate model_kernel(const Gpu& gpu, const Softmax& softmax) {
  // Even a stock kernel holds a short row in one warp's registers. It reads a longer one for its maximum, its sum and
  // its result.
  constexpr Count longest_row_of_a_warp = 1024;
  return model_rows(gpu, {.rows = real(softmax.m),
                          .columns = real(softmax.n),
                          .precision = softmax.precision,
                          .inputs = softmax.backward ? 2.0 : 1.0,
                          .rereads = softmax.backward ? 1.0 : 2.0,
                          .least_threads = gpu.libraries.streaming.softmax_threads,
                          .flops_per_element = 5,
                          .fused = softmax.fused || softmax.n <= longest_row_of_a_warp});
}

KernelEstimate model_kernel(const Gpu& gpu, const Embedding& embedding) {
  const double elements = real(embedding.tokens) * real(embedding.hidden);
  const Bytes rows = elements * checked_element_size(gpu, embedding.precision);
  if (embedding.backward) {
    return model_stream(gpu,
                        {.algorithm = "scatter and add", .read = 2 * rows, .written = rows, .flops = Flops(elements)});
  }
  return model_stream(gpu, {.algorithm = "gather", .read = rows, .written = rows, .cold = true});
}

KernelEstimate model_kernel(const Gpu& gpu, const OptimizerUpdate& update) {
  const Bytes half = real(update.parameters) * update.bytes_per_parameter / 2;
  return model_stream(
      gpu, {.read = half, .written = half, .flops = Flops(adam_flops * real(update.parameters)), .cold = true});
}

KernelEstimate model_kernel(const Gpu& gpu, const Axpy& axpy) {
  Stream stream = lesson(gpu, real(axpy.n), axpy.precision, axpy.parallelism, 2);
  stream.read *= 2;
  stream.flops = Flops(2 * real(axpy.n));
  return model_stream(gpu, stream);
}

KernelEstimate model_kernel(const Gpu& gpu, const Scan& scan) {
  Stream scanned = lesson(gpu, real(scan.n), scan.precision, scan.parallelism, 1);
  scanned.algorithm = "reduce, then scan";
  scanned.flops = Flops(real(scan.n));
  if (scanned.threads <= scanned.threads_per_block) {
    scanned.algorithm = "one block's scan";
    return model_stream(gpu, scanned);
  }
  // Blocks cannot wait for each other, so one launch sums each block's part, and the next scans from those sums.
  Stream reduced = scanned;
  reduced.written = std::ceil(scanned.threads / scanned.threads_per_block) * element_size(scan.precision);
  return followed_by(model_stream(gpu, reduced), model_stream(gpu, scanned));
}

KernelEstimate model_kernel(const Gpu& gpu, const MeanFilter& filter) {
  const double pixels = real(filter.height) * real(filter.width);
  const double taps = real(filter.filter) * real(filter.filter);
  Stream stream = lesson(gpu, pixels, filter.precision, filter.parallelism, taps);
  stream.algorithm = "stencil";
  stream.flops = Flops(taps * pixels);
  // A warp's neighbours in its own row share its cache lines. The rows above and below come from L2.
  stream.cached_reads = real(filter.filter - 1) * stream.read;
  return model_stream(gpu, stream);
}

}  // namespace fabricsim
