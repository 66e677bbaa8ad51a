#pragma once

#include "gpu/gpu.hpp"
#include "gpu/kernels/kernel.hpp"

namespace fabricsim {

enum class Resource {
  math,
  shared_memory,
  l2,
  last_level,
  dram,
  in_flight,   ///< Little's law: the loads that the resident threads keep in flight
  fill_drain,  ///< a block's first loads and last stores, which nothing hides
  launch
};
constexpr auto names_of(Resource /*tag*/) {
  return std::array{"math", "shared_memory", "l2", "last_level", "dram", "in_flight", "fill_drain", "launch"};
}

/// How long each resource would take alone.
class ResourceTimes {
 public:
  Seconds& operator[](Resource resource) { return times_[static_cast<std::size_t>(resource)]; }
  Seconds operator[](Resource resource) const { return times_[static_cast<std::size_t>(resource)]; }

 private:
  std::array<Seconds, names_of(Resource{}).size()> times_;
};

enum class Bound { compute, memory, latency };
constexpr auto names_of(Bound /*tag*/) { return std::array{"compute", "memory", "latency"}; }

/// What keeps one more block off an SM.
enum class OccupancyLimit { warps, blocks, registers, shared_memory, tensor_memory };
constexpr auto names_of(OccupancyLimit /*tag*/) {
  return std::array{"warp slots", "block slots", "registers", "shared memory", "tensor memory"};
}

/// Rows, columns and depth of what a block computes in one step. All zero for a kernel with no tiles.
struct Tile {
  Count m = 0;
  Count n = 0;
  Count k = 0;
};

/// How a kernel is cut into blocks, and how these fill the GPU.
struct Grid {
  std::string_view algorithm;
  Tile tile;
  Count split_k = 1;
  double blocks = 0;
  int threads_per_block = 0;
  int blocks_per_sm = 0;  ///< that fit at once
  OccupancyLimit limit = OccupancyLimit::warps;
  double occupancy = 0;  ///< the share of a busy SM's warp slots that is in use
  double waves = 0;      ///< a whole number: the last one may be partly empty
};

struct KernelEstimate {
  Seconds time;  ///< on the GPU, back to back with other kernels; the host's cost to launch it is the framework's
  Flops flops;
  Bytes bytes;  ///< to and from DRAM, if the caches start empty
  ResourceTimes resources;
  int launches = 1;
  Grid grid;    ///< of the longest launch
  Hertz clock;  ///< that the longest launch sustains
  bool power_limited = false;
};

/// Throws an InputError for a precision that the GPU lacks.
KernelEstimate estimate(const Gpu& gpu, const Kernel& kernel);

/// The resource that takes longest.
Resource bottleneck(const KernelEstimate& estimate);
Bound bound(const KernelEstimate& estimate);

}  // namespace fabricsim
