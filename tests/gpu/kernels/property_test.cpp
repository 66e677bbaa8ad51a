#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "gpu/catalog_gpus.hpp"

namespace fabricsim {
namespace {

class RandomKernels {
 public:
  explicit RandomKernels(unsigned seed) : random_(seed) {}

  /// Every order of magnitude up to 2^bits is as likely.
  Count size(double bits) { return std::llround(std::exp2(std::uniform_real_distribution(0.0, bits)(random_))); }
  bool coin() { return random_() % 2 == 0; }

  template <class T>
  T one_of(const std::vector<T>& choices) {
    return choices[random_() % choices.size()];
  }

  Kernel kernel(Precision precision, double bits) {
    const Count kv_heads = size(4);
    const auto maybe = [&](Count count) { return coin() ? count : 0; };
    const Parallelism parallelism{maybe(size(bits)), maybe(size(5))};
    return one_of<Kernel>({
        Gemm{size(bits), size(bits), size(bits), precision, size(bits / 2), false, 0, 0, 0, coin()},
        Attention{size(bits / 2), kv_heads * size(3), kv_heads, size(7), maybe(size(7)), size(bits), maybe(size(bits)),
                  maybe(size(bits)), coin(), coin(), coin(), precision, coin(), maybe(size(bits)), coin(), coin()},
        Recurrence{size(bits / 2), kv_heads * size(3), kv_heads, size(8), size(8), size(bits), size(8),
                   one_of(all_values<RecurrenceRule>()), coin(), precision},
        Convolution{size(bits / 2), size(bits / 2), size(bits / 2), size(bits / 2), size(bits / 2),
                    one_of<Count>({1, 3, 3, 7}), size(1.5), one_of(all_values<ConvolutionPass>()), precision},
        Elementwise{Bytes(static_cast<double>(size(bits)) * 1e6)},
        LayerNorm{size(bits), size(bits), precision, coin(), coin()},
        Softmax{size(bits), size(bits), precision, coin(), coin()},
        Embedding{size(bits), size(bits), precision, coin()},
        OptimizerUpdate{size(bits) * 1000},
        Axpy{size(bits) * 1000, precision, parallelism},
        Scan{size(bits) * 1000, precision, parallelism},
        MeanFilter{size(bits), size(bits), size(3), precision, parallelism},
    });
  }

 private:
  std::mt19937_64 random_;
};

void expect_physical(const Gpu& gpu, Precision precision, const KernelEstimate& result) {
  ASSERT_TRUE(std::isfinite(result.time.value()) && result.time > Seconds());
  // A kernel that memory bounds does its math at fp32, whatever it stores.
  EXPECT_LE(result.flops / result.time, std::max(peak_flops(gpu, precision), peak_flops(gpu, Precision::fp32)));
  if (result.bytes > result.launches * outer_cache(gpu).size) {
    EXPECT_LE(result.bytes / result.time, gpu.memory.bandwidth);
  }
  EXPECT_TRUE(result.grid.occupancy > 0 && result.grid.occupancy <= 1);
  EXPECT_GE(result.grid.waves, 1);
  EXPECT_LE(result.resources[bottleneck(result)], result.time);
}

TEST(KernelProperties, NoKernelBeatsPeakMathOrDramBandwidth) {
  RandomKernels random(1);
  for (const Gpu& gpu : catalog_gpus()) {
    for (int round = 0; round < 500 && !HasFailure(); ++round) {
      const Precision precision = random.one_of(precisions(gpu));
      const Kernel kernel = random.kernel(precision, round % 10 == 0 ? 40 : 17);
      SCOPED_TRACE(gpu.name + ", round " + std::to_string(round) + ", kind " + std::to_string(kernel.index()));
      expect_physical(gpu, precision, estimate(gpu, kernel));
    }
  }
}

TEST(KernelProperties, AGemmMovesEachOperandAndStaysUnderItsOwnPeak) {
  RandomKernels random(2);
  for (const Gpu& gpu : catalog_gpus()) {
    for (int round = 0; round < 200; ++round) {
      const Gemm gemm{random.size(16), random.size(16), random.size(16), random.one_of(precisions(gpu)),
                      random.size(4)};
      const KernelEstimate result = estimate(gpu, gemm);
      const auto elements = static_cast<double>(gemm.batch * (gemm.m * gemm.k + gemm.k * gemm.n + gemm.m * gemm.n));
      ASSERT_GE(result.bytes * (1 + 1e-9), elements * element_size(gemm.precision)) << gpu.name << " " << round;
      ASSERT_LE(result.flops / result.time, peak_flops(gpu, gemm.precision)) << gpu.name << " " << round;
    }
  }
}

TEST(KernelProperties, MorePowerOrBandwidthNeverSlowsAKernel) {
  RandomKernels random(3);
  for (const Gpu& gpu : catalog_gpus()) {
    Gpu better = gpu;
    better.power *= 1.3;
    better.memory.bandwidth *= 1.3;
    for (int round = 0; round < 200; ++round) {
      const Kernel kernel = random.kernel(random.one_of(precisions(gpu)), 17);
      ASSERT_LE(estimate(better, kernel).time, estimate(gpu, kernel).time * (1 + 1e-9)) << gpu.name << " " << round;
    }
  }
}

TEST(KernelProperties, TwiceTheGemmNeverTakesLess) {
  RandomKernels random(4);
  for (const Gpu& gpu : catalog_gpus()) {
    for (int round = 0; round < 200; ++round) {
      Gemm gemm{random.size(14), random.size(14), random.size(14), random.one_of(precisions(gpu))};
      const Seconds before = estimate(gpu, gemm).time;
      gemm.*random.one_of<Count Gemm::*>({&Gemm::m, &Gemm::n, &Gemm::k, &Gemm::batch}) *= 2;
      // A small kernel can gain a little as more work opens up another split, and more as it fills a cluster.
      const double least = gpu.sm.cluster > 1 ? 0.9 : 0.95;
      ASSERT_GE(estimate(gpu, gemm).time, least * before)
          << gpu.name << " " << gemm.m << " " << gemm.n << " " << gemm.k;
    }
  }
}

}  // namespace
}  // namespace fabricsim
