#include "gpu/figures.hpp"

namespace fabricsim {

Concurrency concurrency(const Gpu& gpu, Bytes bytes_per_thread) {
  const Bytes in_flight = gpu.memory.bandwidth * gpu.memory.latency;
  const double threads = in_flight / bytes_per_thread;
  return {in_flight, 1 / threads, threads, static_cast<double>(concurrent_threads(gpu)) / threads};
}

std::vector<Level> memory_levels(const Gpu& gpu) {
  std::vector<Level> levels{{"l1", gpu.l1.size * gpu.sms, cache_bandwidth(gpu, gpu.l1), gpu.l1.latency},
                            {"l2", gpu.l2.size, cache_bandwidth(gpu, gpu.l2), gpu.l2.latency}};
  if (gpu.last_level) {
    levels.push_back(
        {"last_level", gpu.last_level->size, cache_bandwidth(gpu, *gpu.last_level), gpu.last_level->latency});
  }
  levels.push_back({"dram", gpu.memory.size, gpu.memory.bandwidth, gpu.memory.latency});
  levels.push_back({.name = "nvlink", .bandwidth = gpu.nvlink.total / 2});
  levels.push_back({.name = "network_ports", .bandwidth = gpu.network_ports});
  levels.push_back({.name = "c2c", .bandwidth = gpu.c2c});
  levels.push_back({.name = "pcie", .bandwidth = pcie_bandwidth(gpu)});
  std::erase_if(levels, [](const Level& level) { return level.bandwidth == Bandwidth(); });
  return levels;
}

double compute_intensity(const Gpu& gpu, Bandwidth bandwidth, Precision precision) {
  return (peak_flops(gpu, precision) / (bandwidth / element_size(precision))).value();
}

}  // namespace fabricsim
