#include "gpu/kernels/launch.hpp"

#include <algorithm>
#include <cmath>

namespace fabricsim {
namespace {

constexpr Joules picojoule{1e-12};
constexpr Hertz gigahertz{1e9};

/// The SMs and their caches slow with the clock. DRAM and the fixed delays do not.
ResourceTimes at_speed(ResourceTimes times, double speed) {
  for (const Resource resource : {Resource::math, Resource::shared_memory, Resource::l2}) {
    times[resource] /= speed;
  }
  return times;
}

Seconds overlapped(const ResourceTimes& times, double exposed_share) {
  const Seconds math = times[Resource::math];
  const Seconds data = std::max({times[Resource::shared_memory], times[Resource::l2], times[Resource::last_level],
                                 times[Resource::dram], times[Resource::in_flight]});
  // Stages hide a much shorter time entirely. The closer the two are, the more often one waits for the other.
  const auto [shorter, longer] = std::minmax(math, data);
  const Seconds exposed = shorter > Seconds() ? exposed_share * shorter * (shorter / longer) : Seconds();
  return longer + exposed + times[Resource::fill_drain] + times[Resource::launch];
}

/// The share of the highest clock at which the launch draws just the power limit:
///   math energy x speed^exponent + DRAM energy = power x (time(speed) + burst)
double sustained_speed(const Gpu& gpu, const Launch& launch) {
  constexpr int iterations = 4;              // time x speed hardly changes, so each one gains a digit or so
  constexpr double least_math_share = 0.25;  // DRAM slows too before it takes more of the power than the rest
  const Energy& energy = gpu.energy;
  const Joules math = launch.math_energy * std::pow(launch.clock / gigahertz, energy.clock_exponent);
  const Joules dram = energy.dram_pj_per_byte * launch.bytes.value() * picojoule;
  double speed = 1;
  for (int iteration = 0; iteration < iterations; ++iteration) {
    const Seconds time = overlapped(at_speed(launch.resources, speed), launch.exposed_share);
    const Joules budget = gpu.power * (1 - energy.idle_share) * (time + energy.burst);
    const Joules for_math = std::max(budget - dram, least_math_share * budget);
    if (for_math * speed >= math) {
      return 1;
    }
    speed = std::pow(for_math * speed / math, 1 / (1 + energy.clock_exponent));
  }
  return speed;
}

}  // namespace

Seconds unthrottled_time(const Launch& launch) { return overlapped(launch.resources, launch.exposed_share); }

KernelEstimate run(const Gpu& gpu, const Launch& launch) {
  const double speed = sustained_speed(gpu, launch);
  const ResourceTimes resources = at_speed(launch.resources, speed);
  return {.time = overlapped(resources, launch.exposed_share),
          .flops = launch.flops,
          .bytes = launch.bytes,
          .resources = resources,
          .grid = launch.grid,
          .clock = launch.clock * speed,
          .power_limited = speed < 1};
}

KernelEstimate followed_by(const KernelEstimate& first, const KernelEstimate& second) {
  KernelEstimate both = first.time >= second.time ? first : second;
  both.time = first.time + second.time;
  both.flops = first.flops + second.flops;
  both.bytes = first.bytes + second.bytes;
  both.launches = first.launches + second.launches;
  for (std::size_t index = 0; index < names_of(Resource{}).size(); ++index) {
    const auto resource = static_cast<Resource>(index);
    both.resources[resource] = first.resources[resource] + second.resources[resource];
  }
  return both;
}

Joules math_energy(const Gpu& gpu, const MathUnit& unit, Precision precision, Flops flops) {
  const double bytes = element_size(precision).value();
  const double of_16_bits = precision == Precision::fp8 ? gpu.energy.fp8_share : bytes / 2;
  const double per_flop =
      unit.tensor ? gpu.energy.tensor_pj_per_flop * of_16_bits : gpu.energy.vector_pj_per_flop * bytes / 4;
  return per_flop * flops.value() * picojoule;
}

Seconds dram_time(const Gpu& gpu, Bytes read, Bytes written) {
  return (read / gpu.memory.read_efficiency + written / gpu.memory.write_efficiency) / gpu.memory.bandwidth;
}

double warm_share(const Gpu& gpu, Bytes data, double warm_cache) {
  const Bytes room = warm_cache * outer_cache(gpu).size;
  return data < room ? std::min(1.0, 2 * (1 - data / room)) : 0;
}

Seconds load_latency(const Gpu& gpu, double warm) {
  return warm * outer_cache(gpu).latency + (1 - warm) * gpu.memory.latency;
}

Seconds cache_time(const Gpu& gpu, const Cache& cache, Bytes total, Bytes busiest_sm) {
  const Bandwidth port = Bytes(std::max(gpu.sm.port_bytes_per_clock, cache.bytes_per_clock)) * gpu.clock;
  return std::max(total / cache_bandwidth(gpu, cache), busiest_sm / port);
}

}  // namespace fabricsim
