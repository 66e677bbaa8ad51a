#include "gpu/kernels/kernel_cache.hpp"

#include <gtest/gtest.h>

#include <set>

#include "gpu/catalog_gpus.hpp"

namespace fabricsim {
namespace {

TEST(KernelCache, TellsApartKernelsThatDifferInOneField) {
  const Gpu gpu = gpu_named("h100-sxm");
  KernelCache cache(gpu);
  std::set<Seconds> times;
  const std::array specs{"gemm:m=4096,n=4096,k=4096",
                         "gemm:m=4096,n=4096,k=4096,sparse=true",
                         "gemm:m=4096,n=4096,k=4096,tile_m=64",
                         "attention:batch=4,heads=32,head_dim=128,sequence=512,kv_cache=false",
                         "attention:batch=4,heads=32,head_dim=128,sequence=512,kv_cache=true",
                         "layernorm:m=8192,n=8192,fused=true",
                         "layernorm:m=8192,n=8192,fused=false",
                         "softmax:m=8192,n=16384,fused=true",
                         "softmax:m=8192,n=16384,fused=false"};
  for (int round = 0; round < 2; ++round) {
    for (const char* spec : specs) {
      const Kernel kernel = parse_kernel(spec);
      EXPECT_EQ(cache.time(kernel).time, estimate(gpu, kernel).time) << spec;
      times.insert(cache.time(kernel).time);
    }
  }
  EXPECT_EQ(times.size(), specs.size());
}

}  // namespace
}  // namespace fabricsim
