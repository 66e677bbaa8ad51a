#include <gmock/gmock.h>

#include "gpu/catalog_gpus.hpp"
#include "gpu/kernels/occupancy.hpp"

namespace fabricsim {
namespace {

TEST(Occupancy, IsSetByTheScarcestResource) {
  // An A100's SM has 64 warps, 32 blocks, 65,536 registers of 4 bytes, and 164 KiB of shared memory.
  const Gpu gpu = gpu_named("a100-sxm-80gb");
  const auto placed = [&](const BlockNeeds& needs) {
    const Grid grid = place_blocks(gpu, needs, 1e6);
    return std::tuple(grid.blocks_per_sm, grid.limit, grid.occupancy);
  };
  EXPECT_EQ(placed({.threads = 256}), std::tuple(8, OccupancyLimit::warps, 1.0));
  EXPECT_EQ(placed({.threads = 32}), std::tuple(32, OccupancyLimit::blocks, 0.5));
  EXPECT_EQ(placed({.threads = 256, .registers = Bytes(256 * 128 * 4)}),
            std::tuple(2, OccupancyLimit::registers, 0.25));
  EXPECT_EQ(placed({.threads = 128, .shared_memory = 48 * kibibyte}),
            std::tuple(3, OccupancyLimit::shared_memory, 0.1875));
  EXPECT_EQ(place_blocks(gpu, {.shared_memory = 200 * kibibyte}, 1).blocks_per_sm, 0);
}

TEST(Gemm, OneMoreTileThanFillsTheSmsAddsAWave) {
  const Gpu gpu = unthrottled("a100-sxm-80gb");
  const auto with_tiles = [&](Count tiles) {
    return estimate(gpu, Gemm{.m = 128 * tiles, .n = 256, .k = 8192, .tile_m = 128, .tile_n = 256, .split_k = 1});
  };
  const KernelEstimate full = with_tiles(108);
  const KernelEstimate over = with_tiles(109);
  EXPECT_EQ(full.grid.waves, 1);
  EXPECT_EQ(over.grid.waves, 2);
  EXPECT_DOUBLE_EQ(over.resources[Resource::math] / full.resources[Resource::math], 2);
  EXPECT_GT(over.time / full.time, 1.6);
}

TEST(Gemm, AFreeChoiceOfTileSoftensTheStepButCannotRemoveIt) {
  // NVIDIA's "Matrix Multiplication Background" guide: 2304 x 1536 is 108 tiles of 256 x 128, and 8 more columns spill.
  const Gpu gpu = gpu_named("a100-sxm-80gb");
  const KernelEstimate full = estimate(gpu, Gemm{2304, 1536, 4096});
  const KernelEstimate over = estimate(gpu, Gemm{2304, 1544, 4096});
  EXPECT_EQ(full.grid.waves, 1);
  EXPECT_GT(over.grid.waves, 1);
  EXPECT_GT(over.time / full.time, 1.1);
  EXPECT_LT(over.time / full.time, 2);
}

TEST(Gemm, ALongSumWithFewTilesIsSplit) {
  const Gpu gpu = gpu_named("h100-sxm");
  const KernelEstimate chosen = estimate_of(gpu, "gemm:m=64,n=64,k=1048576");
  EXPECT_GT(chosen.grid.split_k, 8);
  EXPECT_LT(5 * chosen.time, estimate_of(gpu, "gemm:m=64,n=64,k=1048576,split_k=1").time);
}

TEST(Gemm, SizeDecidesTheBound) {
  for (const char* name : {"v100-sxm2-16gb", "a100-sxm-80gb", "l40s", "h100-sxm", "b200"}) {
    const Gpu gpu = gpu_named(name);
    EXPECT_EQ(bound(estimate_of(gpu, "gemm:m=8192,n=8192,k=8192,precision=fp16")), Bound::compute) << name;
    EXPECT_EQ(bound(estimate_of(gpu, "gemm:m=16,n=16,k=16,precision=fp16")), Bound::latency) << name;
    const KernelEstimate skinny = estimate_of(gpu, "gemm:m=1,n=16384,k=16384,precision=fp16");
    EXPECT_EQ(bound(skinny), Bound::memory) << name;
    EXPECT_NEAR(skinny.bytes / (512 * mebibyte), 1, 0.01) << name;  // the weights, once
  }
}

TEST(Gemm, SparseIsFasterThanDenseAndAtMostTwiceAsFast) {
  for (const Gpu& gpu : catalog_gpus()) {
    for (const Precision precision : {Precision::tf32, Precision::bf16, Precision::fp8}) {
      if (gpu.sm.sparsity && supports(gpu, precision)) {
        const double gain = estimate(gpu, Gemm{8192, 8192, 8192, precision}).time /
                            estimate(gpu, Gemm{8192, 8192, 8192, precision, 1, true}).time;
        EXPECT_TRUE(gain > 1.1 && gain <= 2) << gpu.name << " " << name_of(precision) << ": " << gain;
      }
    }
  }
}

TEST(Gemm, WhatTheHardwareLacksIsRefused) {
  const auto refusal = [](const char* gpu, const std::string& options) {
    return input_error_of([&] { estimate_of(gpu_named(gpu), "gemm:m=64,n=64,k=64," + options); });
  };
  EXPECT_THAT(refusal("v100-pcie", "precision=fp16,sparse=true"), testing::HasSubstr("has no 2:4 sparsity"));
  EXPECT_THAT(refusal("h100-sxm", "precision=fp32,sparse=true"), testing::HasSubstr("needs tensor cores"));
  EXPECT_THAT(refusal("h100-sxm", "tile_m=1024,tile_n=1024"), testing::HasSubstr("make tile_m or tile_n smaller"));
}

TEST(Gemm, AsynchronousCopiesHideLatencyAndFreeRegisters) {
  Gpu gpu = unthrottled("a100-sxm-80gb");
  gpu.sm.registers = 112 * kibibyte;  // two blocks' sums and fragments, but not their stages too
  const std::string spec = "gemm:m=64,n=64,k=65536,tile_m=64,tile_n=64,split_k=1";
  const KernelEstimate copied = estimate_of(gpu, spec);
  gpu.sm.staging = Staging::registers;
  const KernelEstimate staged = estimate_of(gpu, spec);
  // Four stages in flight against one.
  EXPECT_DOUBLE_EQ(staged.resources[Resource::in_flight] / copied.resources[Resource::in_flight], 4);
  EXPECT_EQ(bound(staged), Bound::latency);
  EXPECT_EQ(staged.grid.limit, OccupancyLimit::registers);
  EXPECT_GT(copied.grid.blocks_per_sm, staged.grid.blocks_per_sm);
}

TEST(Gemm, AClusterFetchesASharedOperandOnce) {
  Gpu gpu = unthrottled("h100-sxm");
  const std::string spec = "gemm:m=8192,n=8192,k=65536,tile_m=128,tile_n=256";
  const Seconds paired = estimate_of(gpu, spec).resources[Resource::l2];
  gpu.sm.cluster = 1;
  EXPECT_NEAR(paired / estimate_of(gpu, spec).resources[Resource::l2], (128 + 256 / 2.0) / (128 + 256), 0.01);
}

TEST(Power, TheSustainedClockDrawsJustTheLimit) {
  Gpu gpu = gpu_named("h100-sxm");
  gpu.power = Watts(400);
  const KernelEstimate gemm = estimate(gpu, Gemm{16384, 16384, 16384});
  ASSERT_TRUE(gemm.power_limited);
  const Energy& energy = gpu.energy;
  const double picojoules =
      gemm.flops.value() * energy.tensor_pj_per_flop * std::pow(gemm.clock.value() / 1e9, energy.clock_exponent) +
      gemm.bytes.value() * energy.dram_pj_per_byte;
  EXPECT_NEAR(picojoules * 1e-12 / gemm.time.value() + 400 * energy.idle_share, 400, 1);

  const KernelEstimate copy = estimate(gpu, Elementwise{gibibyte});
  EXPECT_FALSE(copy.power_limited);
  EXPECT_EQ(copy.clock, gpu.clock);
}

TEST(Power, ACheaperFp8FlopRaisesItsClockAlone) {
  const auto clock = [](double share, Precision precision) {
    Gpu gpu = gpu_named("b200");
    gpu.power = Watts(400);
    gpu.energy.dram_pj_per_byte = 0;
    gpu.energy.fp8_share = share;
    return estimate(gpu, Gemm{.m = 16384, .n = 16384, .k = 16384, .precision = precision}).clock;
  };
  const double exponent = gpu_named("b200").energy.clock_exponent;
  EXPECT_NEAR(clock(0.4, Precision::fp8) / clock(0.5, Precision::fp8), std::pow(0.5 / 0.4, 1 / (1 + exponent)), 0.01);
  EXPECT_EQ(clock(0.4, Precision::bf16), clock(0.5, Precision::bf16));
}

TEST(Gemm, ExpertsPayForTheTilesThatChanceLeavesPartlyEmpty) {
  const Gpu gpu = unthrottled("h100-sxm");
  const auto math = [&](Count tokens, bool grouped) {
    return estimate(
               gpu,
               Gemm{.m = tokens, .n = 4096, .k = 4096, .batch = 528, .tile_m = 128, .tile_n = 256, .grouped = grouped})
        .resources[Resource::math];
  };
  // Half of the experts get more than the mean, and need one more tile.
  EXPECT_NEAR(math(512, true) / math(512, false), 4.5 / 4, 0.01);
  EXPECT_NEAR(math(8192, true) / math(8192, false), 64.5 / 64, 0.001);
  // A mean of 64, give or take 8, never passes 128.
  EXPECT_NEAR(math(64, true) / math(64, false), 1, 0.02);
}

// github.com/ai-dynamo/aiconfigurator; the row is among the fitted ones.
TEST(Gemm, AB300BurstsAboveWhatItSustains) {
  Gpu gpu = gpu_named("b300");
  const Gemm gemm{4097, 12288, 10240};
  EXPECT_NEAR(estimate(gpu, gemm).time / microsecond / 538.1, 1, 0.1);
  gpu.energy.burst = Seconds(0);
  EXPECT_TRUE(estimate(gpu, gemm).power_limited);
}

}  // namespace
}  // namespace fabricsim
