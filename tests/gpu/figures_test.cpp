#include "gpu/figures.hpp"

#include <gmock/gmock.h>

#include "gpu/kernels/estimate.hpp"
#include "support/scenarios.hpp"

namespace fabricsim {
namespace {

/// A column of the published comparison of a CPU with a GPU.
struct PublishedFigures {
  const char* gpu;
  double teraflops;
  Count threads;
  double bytes_in_flight;
  double percent_of_thread;
  double threads_to_saturate;
  double thread_ratio;
  double intensity;
};

TEST(Figures, FollowFromTheDescriptions) {
  for (const PublishedFigures& published :
       {PublishedFigures{"xeon-8280", 4.8, 1'792, 12'460, 0.064, 1'558, 1.2, 137},
        PublishedFigures{"mtt-s80", 14.7, 196'608, 179'200, 0.0045, 22'400, 8.8, 131}}) {
    SCOPED_TRACE(published.gpu);
    const Gpu gpu = gpu_named(published.gpu);
    const Concurrency need = concurrency(gpu);
    EXPECT_NEAR(peak_flops(gpu, Precision::fp32).value() / 1e12, published.teraflops, 0.05);
    EXPECT_EQ(concurrent_threads(gpu), published.threads);
    EXPECT_NEAR(need.bytes_in_flight.value(), published.bytes_in_flight, 0.5);
    EXPECT_NEAR(100 * need.bandwidth_share_of_thread / published.percent_of_thread, 1, 0.012);
    EXPECT_NEAR(need.threads_to_saturate, published.threads_to_saturate, 0.51);
    EXPECT_NEAR(need.thread_ratio, published.thread_ratio, 0.05);
    // The published intensities divide the rounded TFLOP/s, which are up to 1% low.
    EXPECT_NEAR(compute_intensity(gpu, gpu.memory.bandwidth) / published.intensity, 1, 0.01);

    // The kernel model agrees: one axpy thread gets that share of the bandwidth.
    const KernelEstimate lone = estimate(gpu, Axpy{.n = 1 << 20, .parallelism = {.threads = 1}});
    EXPECT_NEAR(100 * (lone.bytes / lone.time / gpu.memory.bandwidth) / published.percent_of_thread, 1, 0.012);
    EXPECT_EQ(bound(lone), Bound::latency);
  }
}

TEST(Figures, TheA100NeedsMoreMathTheFurtherItsOperandsComeFrom) {
  const Gpu gpu = gpu_named("a100-sxm-40gb");
  EXPECT_NEAR(peak_flops(gpu, Precision::fp64).value(), 19.5e12, 0.05e12);
  std::map<std::string, double> intensities;
  for (const Level& level : memory_levels(gpu)) {
    intensities[level.name] = compute_intensity(gpu, level.bandwidth, Precision::fp64);
  }
  EXPECT_NEAR(intensities.at("l1"), 8, 0.5);
  EXPECT_NEAR(intensities.at("l2"), 39, 0.5);
  EXPECT_NEAR(intensities.at("dram"), 100, 0.5);
  EXPECT_NEAR(intensities.at("nvlink"), 19.5e12 / (300e9 / 8), 1);
  EXPECT_NEAR(intensities.at("pcie"), 19.5e12 / (31.5e9 / 8), 10);
  EXPECT_NEAR(concurrency(gpu, Bytes(16)).thread_ratio, 5.6, 0.05);
}

TEST(Figures, ListOnlyTheLevelsThatAGpuHas) {
  const auto names = [](const std::string& gpu) {
    std::vector<std::string> found;
    for (const Level& level : memory_levels(gpu_named(gpu))) {
      found.push_back(level.name);
    }
    return join(found, " ");
  };
  EXPECT_EQ(names("mtt-s80"), "l1 l2 last_level dram pcie");
  EXPECT_EQ(names("gb200"), "l1 l2 dram nvlink c2c pcie");
}

}  // namespace
}  // namespace fabricsim
