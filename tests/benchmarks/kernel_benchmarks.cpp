#include <benchmark/benchmark.h>

#include "gpu/kernels/estimate.hpp"
#include "support/scenarios.hpp"

namespace fabricsim {
namespace {

void estimate_kernel(benchmark::State& state, const char* name, const char* spec) {
  const Gpu gpu = gpu_named(name);
  const Kernel kernel = parse_kernel(spec);
  for ([[maybe_unused]] auto iteration : state) {
    benchmark::DoNotOptimize(estimate(gpu, kernel));
  }
}

BENCHMARK_CAPTURE(estimate_kernel, large_gemm, "h100-sxm", "gemm:m=8192,n=8192,k=8192");
BENCHMARK_CAPTURE(estimate_kernel, throttled_gemm, "l4", "gemm:m=8192,n=8192,k=8192");
BENCHMARK_CAPTURE(estimate_kernel, split_gemm, "h100-sxm", "gemm:m=256,n=256,k=65536");
BENCHMARK_CAPTURE(estimate_kernel, attention, "h100-sxm", "attention:heads=32,sequence=8192,causal=true");
BENCHMARK_CAPTURE(estimate_kernel, convolution, "p100-sxm2",
                  "conv:batch=64,in_channels=256,out_channels=256,height=56");

}  // namespace
}  // namespace fabricsim
