#include "gpu/kernels/stream.hpp"

#include <algorithm>
#include <cmath>

#include "gpu/kernels/kernel_models.hpp"
#include "gpu/kernels/launch.hpp"
#include "gpu/kernels/occupancy.hpp"

namespace fabricsim {

KernelEstimate model_stream(const Gpu& gpu, const Stream& stream) {
  const Bytes data = stream.read + stream.written;
  const Bytes traffic = data + stream.cached_reads;
  const Bytes per_thread =
      stream.bytes_per_thread > Bytes() ? stream.bytes_per_thread : gpu.libraries.streaming.bytes_per_thread;
  const double threads = std::max(1.0, stream.threads > 0 ? stream.threads : std::ceil(data / per_thread));
  const double block_threads =
      std::min({threads, real(stream.threads_per_block), real(gpu.sm.warps) * gpu.sm.warp_size});
  // Narrow types are widened for their math.
  const Precision precision = stream.precision == Precision::fp64 ? Precision::fp64 : Precision::fp32;
  const MathUnit unit = vector_unit(gpu, precision);

  Launch launch{
      .grid = place_blocks(gpu, {.threads = static_cast<int>(block_threads)}, std::ceil(threads / block_threads)),
      .flops = stream.flops,
      .bytes = data,
      .clock = gpu.clock,
      .math_energy = math_energy(gpu, unit, precision, stream.flops)};
  Grid& grid = launch.grid;
  grid.algorithm = stream.algorithm;
  const double busy_sms = std::min(grid.blocks, real(gpu.sms));
  const double resident_threads = std::min(threads, real(gpu.sms) * grid.blocks_per_sm * grid.threads_per_block);
  const double warm = stream.cold ? 0 : warm_share(gpu, data, gpu.libraries.streaming.warm_cache);
  const Seconds latency = load_latency(gpu, warm);

  ResourceTimes& times = launch.resources;
  // A thread does at most one multiply-add in a clock.
  times[Resource::math] = stream.flops / std::min(unit.rate * busy_sms, Flops(2 * resident_threads) * gpu.clock);
  times[Resource::l2] = cache_time(gpu, gpu.l2, traffic, traffic / busy_sms);
  if (gpu.last_level) {
    times[Resource::last_level] = data / cache_bandwidth(gpu, *gpu.last_level);
  }
  times[Resource::dram] = (1 - warm) * dram_time(gpu, stream.read, stream.written);
  times[Resource::in_flight] =
      (data * latency + stream.cached_reads * gpu.l2.latency) / (resident_threads * per_thread);
  times[Resource::fill_drain] = latency;
  times[Resource::launch] = gpu.libraries.launch;
  return run(gpu, launch);
}

}  // namespace fabricsim
