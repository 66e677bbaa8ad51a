// A block computes one tile of the result, stepping along k through a ring of stages in shared memory:
//
//   DRAM -> L2 -> [stage][stage][stage] -> math -> accumulators -> L2 -> DRAM
//
// Every tile shape and split of k that a library would have is timed, and the fastest is kept.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

#include "gpu/kernels/kernel_models.hpp"
#include "gpu/kernels/launch.hpp"
#include "gpu/kernels/occupancy.hpp"

namespace fabricsim {
namespace {

// Tile shapes and register use follow CUTLASS's default kernels.
constexpr std::array<Count, 4> vector_edges{256, 128, 64, 32};
constexpr std::array<Count, 5> tensor_edges{256, 128, 64, 32, 16};
constexpr std::array<Count, 7> tma_edges{256, 192, 128, 96, 64, 32, 16};
constexpr Count largest_tile = Count{128} * 256;
constexpr Count smallest_tile = Count{16} * 64;
constexpr Bytes register_size{4};
constexpr double address_registers = 32;
constexpr double fragment_registers = 48;

class GemmSearch {
 public:
  GemmSearch(const Gpu& gpu, const Product& product)
      : gpu_(gpu),
        product_(product),
        unit_(math_unit(gpu, product.precision)),
        staging_(!unit_.tensor && gpu.sm.staging == Staging::tma ? Staging::async_copy : gpu.sm.staging),
        left_size_(element_size(product.precision)),
        // 2:4 keeps half of the weights, and two bits of index for each.
        right_size_(product.sparse ? left_size_ / 2 + Bytes(1.0 / 8) : product.weight_size.value_or(left_size_)),
        depth_(std::floor(step_bytes() / left_size_)),
        warm_(warm_share(
            gpu, product.batch * product.k * operand_bytes(product.m * product.left_share, product.n) + result_bytes(),
            gpu.libraries.gemm.warm_cache)) {}

  KernelEstimate fastest() {
    const std::span<const Count> edges = tile_edges();
    const auto choices = [&](const Count& forced, double size) {
      if (forced > 0) {
        return std::span(&forced, 1);
      }
      // One edge that covers the whole size is enough, and 64 keeps the smallest tile within reach.
      const double needed = std::clamp(size, 64.0, real(edges.front()));
      const auto too_short = std::find_if(edges.begin(), edges.end(), [&](Count edge) { return real(edge) < needed; });
      return std::span(too_short - 1, edges.end());
    };
    const bool forced = product_.tile_m > 0 || product_.tile_n > 0;
    const auto rows = choices(product_.tile_m, product_.m);
    const auto columns = choices(product_.tile_n, product_.n);
    // Large tiles first: they usually win, and then cheaply rule the others out.
    for (const Count m : rows) {
      for (const Count n : columns) {
        if (forced || (m * n >= smallest_tile && m * n <= largest_tile)) {
          try_tile({m, n, static_cast<Count>(depth_)});
        }
      }
    }
    if (!best_) {
      throw InputError(
          fmt::format("no such tile fits the registers and shared memory of an SM of {}; {}", gpu_.name,
                      forced ? "make tile_m or tile_n smaller" : "raise sm.registers or sm.shared_memory"));
    }
    return *best_;
  }

 private:
  /// A tile with what follows from its shape alone.
  struct Tiling {
    Tile tile;
    double rows = 0;  ///< of tiles
    double columns = 0;
    double stages = 0;
    BlockNeeds needs;
  };

  /// Of one row of an operand, in one stage.
  Bytes step_bytes() const { return Bytes(staging_ == Staging::tma ? 128 : unit_.tensor ? 64 : 32); }

  std::span<const Count> tile_edges() const {
    if (!unit_.tensor) {
      return vector_edges;
    }
    return staging_ == Staging::tma ? std::span<const Count>(tma_edges) : tensor_edges;
  }

  Bytes operand_bytes(double m, double n) const { return m * left_size_ + n * right_size_; }

  /// The mean over a batch. An expert's tokens vary about their mean as a count of chance events does, so its last tile
  /// is partly empty even where the mean is a whole number of tiles.
  double row_tiles(double edge) const {
    if (!product_.grouped) {
      return std::ceil(product_.m / edge);
    }
    const double spread = std::sqrt(product_.m);
    if (spread > edge / 2) {
      return product_.m / edge + 0.5;
    }
    // Each boundary between tiles counts as often as an expert passes it; only the nearest three are in doubt.
    double tiles = std::max(1.0, std::round(product_.m / edge) - 1);
    const double first = tiles;
    for (int boundary = 0; boundary < 3; ++boundary) {
      tiles += std::erfc(((first + boundary) * edge + 0.5 - product_.m) / spread / std::numbers::sqrt2) / 2;
    }
    return tiles;
  }

  Tiling tiling_of(const Tile& tile) const {
    const double area = real(tile.m * tile.n);
    const Bytes stage = operand_bytes(real(tile.m), real(tile.n)) * depth_;
    const double most_stages = staging_ == Staging::registers ? 2 : staging_ == Staging::tma ? 8 : 5;
    const double stages = std::clamp(std::floor(gpu_.sm.shared_memory / stage), 2.0, most_stages);
    const int threads = area > (unit_.tensor ? 128 * 128 : 128 * 64) ? 256 : 128;
    const Bytes accumulators = area * std::max(register_size, left_size_);
    BlockNeeds needs{.threads = threads, .shared_memory = stages * stage};
    needs.registers =
        threads * register_size * (address_registers + (staging_ == Staging::tma ? 0 : fragment_registers));
    if (staging_ == Staging::registers) {
      needs.registers += stage;
    }
    const bool in_tensor_memory = unit_.tensor && gpu_.sm.tensor_memory > Bytes();
    (in_tensor_memory ? needs.tensor_memory : needs.registers) += accumulators;
    return {tile, row_tiles(real(tile.m)), std::ceil(product_.n / real(tile.n)), stages, needs};
  }

  void try_tile(const Tile& tile) {
    const Tiling tiling = tiling_of(tile);
    if (product_.split_k > 0) {
      try_split(tiling, std::min(real(product_.split_k), std::ceil(product_.k / depth_)));
      return;
    }
    try_split(tiling, 1);
    if (product_.grouped) {
      return;
    }
    // Splitting k gives idle SMs a block each, or a few.
    const double tiles = tiling.rows * tiling.columns * product_.batch;
    double tried = 1;
    for (const double slots : {gpu_.sms, 2 * gpu_.sms, 4 * gpu_.sms}) {
      const double split = std::floor(std::min(slots / tiles, std::ceil(product_.k / depth_)));
      if (split > tried) {
        try_split(tiling, split);
        tried = split;
      }
    }
  }

  void try_split(const Tiling& tiling, double split) {
    const double blocks = tiling.rows * tiling.columns * product_.batch * split;
    const double steps = std::ceil(product_.k / depth_ / split);
    const GemmLibrary& library = gpu_.libraries.gemm;
    const FlopRate rate = unit_.rate * (unit_.tensor ? library.tensor_efficiency : library.vector_efficiency) *
                          product_.efficiency * (product_.sparse ? 2 : 1);
    // The vector units fetch their own operands, and a narrow tile has more of them for each product.
    const double fetching = unit_.tensor ? 0 : library.vector_operand_flops * real(tiling.tile.m + tiling.tile.n);
    const Seconds step =
        Flops((2 * real(tiling.tile.m * tiling.tile.n) + fetching) * depth_) / rate + library.step_clocks / unit_.clock;
    const Seconds math = std::ceil(blocks / gpu_.sms) * steps * step;
    const Seconds start = gpu_.libraries.launch + library.setup + (split > 1 ? library.split_cost : Seconds());
    if (best_ && start + math >= best_->time) {
      return;
    }
    Launch launch{.grid = place_blocks(gpu_, tiling.needs, blocks),
                  .flops = Flops(2 * product_.m * product_.n * product_.k * product_.batch),
                  .clock = unit_.clock,
                  .exposed_share = library.exposed_share};
    if (launch.grid.blocks_per_sm == 0) {
      return;
    }
    launch.grid.algorithm = unit_.tensor ? "tensor-core GEMM" : "vector GEMM";
    launch.grid.tile = tiling.tile;
    launch.grid.split_k = static_cast<Count>(split);
    launch.math_energy = math_energy(gpu_, unit_, product_.precision, launch.flops / (product_.sparse ? 2 : 1));
    launch.resources[Resource::math] = math;
    launch.resources[Resource::launch] = start;
    add_on_chip_times(tiling, steps, launch);
    if (cannot_win(launch)) {
      return;
    }
    add_off_chip_times(tiling, launch);
    if (cannot_win(launch)) {
      return;
    }
    const KernelEstimate estimate = run(gpu_, launch);
    if (!best_ || estimate.time < best_->time) {
      best_ = estimate;
    }
  }

  bool cannot_win(const Launch& launch) const { return best_ && unthrottled_time(launch) >= best_->time; }

  Bytes result_bytes() const { return product_.m * product_.n * product_.batch * result_size(product_.precision); }

  /// A split's sums are written at full precision, and read back to be added up.
  Bytes partial_sums(const Grid& grid) const {
    return grid.split_k > 1 ? real(grid.split_k) * product_.m * product_.n * product_.batch * register_size : Bytes();
  }

  /// What one block fetches from L2 for each element of k. The blocks of a cluster fetch a shared operand once.
  Bytes fetched_by_block(const Tiling& tiling) const {
    Bytes left = product_.m / tiling.rows * left_size_;
    Bytes right = product_.n / tiling.columns * right_size_;
    double across = 1;
    double down = 1;
    while (staging_ == Staging::tma && 2 * across * down <= gpu_.sm.cluster) {
      const bool can_widen = 2 * across <= tiling.columns;
      const bool can_deepen = 2 * down <= tiling.rows;
      if (!can_widen && !can_deepen) {
        break;
      }
      (can_widen && (!can_deepen || left / across >= right / down) ? across : down) *= 2;
    }
    return left / across + right / down;
  }

  void add_on_chip_times(const Tiling& tiling, double steps, Launch& launch) const {
    const Grid& grid = launch.grid;
    const double on_busiest_sm = std::ceil(grid.blocks / gpu_.sms);
    // Each warp reads the operands of its own square of the tile; TMA's tensor cores read a stage once for all.
    const Bytes staged = operand_bytes(real(tiling.tile.m), real(tiling.tile.n));
    const double warps = tiling.needs.threads / 32.0;
    const double edge = std::sqrt(real(tiling.tile.m * tiling.tile.n) / warps);
    const Bytes through_shared = staging_ == Staging::tma ? staged : staged + warps * operand_bytes(edge, edge);
    launch.resources[Resource::shared_memory] =
        on_busiest_sm * steps * depth_ * through_shared / (Bytes(gpu_.l1.bytes_per_clock) * unit_.clock);

    const Bytes stored = (result_bytes() + 2 * partial_sums(grid)) / grid.blocks;
    const Bytes of_block = fetched_by_block(tiling) * product_.k / real(grid.split_k) + stored;
    launch.resources[Resource::l2] = cache_time(gpu_, gpu_.l2, grid.blocks * of_block, on_busiest_sm * of_block);
    launch.resources[Resource::in_flight] = grid.waves * steps / (tiling.stages - 1) * load_latency(gpu_, warm_);

    // With TMA a block stays on its SM, and fetches the next tile while it stores the last.
    const double exposed_waves = staging_ == Staging::tma ? 1 + (grid.waves - 1) * launch.exposed_share : grid.waves;
    launch.resources[Resource::fill_drain] =
        exposed_waves * (load_latency(gpu_, warm_) + cache_time(gpu_, gpu_.l2, Bytes(), stored));
  }

  /// The operand bytes that miss a cache. The blocks of one wave cover a patch of the result and share their operands
  /// as they go; and a panel of one operand may stay in the cache while the other streams past it.
  Bytes missed(const Tiling& tiling, const Grid& grid, const Cache& cache) const {
    const Bytes left = product_.m * product_.k * product_.left_share * left_size_;
    const Bytes right = product_.n * product_.k * right_size_;
    const double at_once = std::max(1.0, real(gpu_.sms) * grid.blocks_per_sm / real(grid.split_k));
    const double square = std::sqrt(at_once * real(tiling.tile.n) / real(tiling.tile.m));
    const double patch_rows = std::min(std::max({square, at_once / tiling.columns, 1.0}), tiling.rows);
    const double patch_columns = std::clamp(at_once / patch_rows, 1.0, tiling.columns);
    const Bytes by_waves = left * (tiling.columns / patch_columns) + right * (tiling.rows / patch_rows);
    const Bytes room = gpu_.libraries.usable_cache * cache.size;
    const Bytes by_panels =
        std::min(left + right * std::max(1.0, left / room), right + left * std::max(1.0, right / room));
    return product_.batch * std::min(by_waves, by_panels);
  }

  void add_off_chip_times(const Tiling& tiling, Launch& launch) const {
    const Cache& outer = outer_cache(gpu_);
    const Bytes spilled = std::max(Bytes(), partial_sums(launch.grid) - gpu_.libraries.usable_cache * outer.size);
    const Bytes read = missed(tiling, launch.grid, outer) + spilled;
    const Bytes written = result_bytes() + spilled;
    launch.bytes = read + written;
    launch.resources[Resource::dram] =
        (1 - warm_) * dram_time(gpu_, read, written) / gpu_.libraries.gemm.dram_efficiency;
    if (gpu_.last_level) {
      launch.resources[Resource::last_level] =
          (missed(tiling, launch.grid, gpu_.l2) + written) / cache_bandwidth(gpu_, outer);
    }
  }

  const Gpu& gpu_;
  const Product& product_;
  MathUnit unit_;
  Staging staging_;
  Bytes left_size_;  ///< of one element
  Bytes right_size_;
  double depth_;  ///< elements of k in one stage
  double warm_;
  std::optional<KernelEstimate> best_;
};

}  // namespace

Bytes result_size(Precision precision) { return std::max(element_size(precision), Bytes(2)); }

KernelEstimate model_product(const Gpu& gpu, const Product& product) { return GemmSearch(gpu, product).fastest(); }

KernelEstimate model_kernel(const Gpu& gpu, const Gemm& gemm) {
  if (gemm.sparse && !gpu.sm.sparsity) {
    throw InputError(fmt::format("{} has no 2:4 sparsity; leave out sparse", gpu.name));
  }
  if (gemm.sparse && (!math_unit(gpu, gemm.precision).tensor || gemm.precision <= Precision::fp32)) {
    throw InputError(fmt::format("2:4 sparsity needs tensor cores at tf32 or less, and {} is not that on {}",
                                 name_of(gemm.precision), gpu.name));
  }
  return model_product(gpu, {.m = real(gemm.m),
                             .n = real(gemm.n),
                             .k = real(gemm.k),
                             .batch = real(gemm.batch),
                             .precision = gemm.precision,
                             .sparse = gemm.sparse,
                             .tile_m = gemm.tile_m,
                             .tile_n = gemm.tile_n,
                             .split_k = gemm.split_k,
                             .grouped = gemm.grouped,
                             .weight_size = gemm.weight_size});
}

}  // namespace fabricsim
