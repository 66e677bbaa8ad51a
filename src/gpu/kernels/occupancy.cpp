#include "gpu/kernels/occupancy.hpp"

#include <algorithm>
#include <cmath>

namespace fabricsim {

Grid place_blocks(const Gpu& gpu, const BlockNeeds& needs, double blocks) {
  const Sm& sm = gpu.sm;
  const int warps = std::min((needs.threads + sm.warp_size - 1) / sm.warp_size, sm.warps);
  Grid grid{.blocks = blocks,
            .threads_per_block = std::min(needs.threads, warps * sm.warp_size),
            .blocks_per_sm = sm.warps / warps};
  const auto limit_to = [&](double room, double need, OccupancyLimit limit) {
    if (need * grid.blocks_per_sm > room) {
      grid.blocks_per_sm = static_cast<int>(room / need);
      grid.limit = limit;
    }
  };
  limit_to(sm.blocks, 1, OccupancyLimit::blocks);
  if (sm.staging != Staging::cache) {
    limit_to(sm.registers.value(), needs.registers.value(), OccupancyLimit::registers);
  }
  limit_to(sm.shared_memory.value(), needs.shared_memory.value(), OccupancyLimit::shared_memory);
  limit_to(sm.tensor_memory.value(), needs.tensor_memory.value(), OccupancyLimit::tensor_memory);
  if (grid.blocks_per_sm > 0) {
    const double on_busiest_sm = std::ceil(blocks / gpu.sms);
    grid.occupancy = std::min<double>(on_busiest_sm, grid.blocks_per_sm) * warps / sm.warps;
    grid.waves = std::ceil(on_busiest_sm / grid.blocks_per_sm);
  }
  return grid;
}

}  // namespace fabricsim
