#include <gmock/gmock.h>

#include "gpu/catalog_gpus.hpp"

namespace fabricsim {
namespace {

TEST(Attention, CountsOnlyTheScoresThatTheMaskLeaves) {
  const Gpu gpu = gpu_named("h100-sxm");
  const auto scores = [&](const std::string& options) {
    return estimate_of(gpu, "attention:heads=1,head_dim=128,sequence=8192," + options).flops.value() / (4 * 128);
  };
  const double all = 8192.0 * 8192;
  EXPECT_DOUBLE_EQ(scores("causal=false"), all);
  EXPECT_DOUBLE_EQ(scores("causal=true"), all / 2);
  EXPECT_DOUBLE_EQ(scores("causal=true,window=1024"), 8192.0 * 1024 - 1024.0 * 1024 / 2);
  EXPECT_DOUBLE_EQ(scores("causal=true,kv_sequence=16384"), 1.5 * all);
  EXPECT_DOUBLE_EQ(scores("value_dim=64"), 0.75 * all);
  EXPECT_NEAR(scores("backward=true"), 2.5 * all, 1);
  EXPECT_NEAR(scores("causal=true,fused=false"), all, 1);
}

TEST(Attention, TimeFollowsTheWork) {
  for (const char* name : {"a100-sxm-80gb", "h100-sxm", "b200"}) {
    const Gpu gpu = gpu_named(name);
    const auto time = [&](const std::string& options) {
      return estimate_of(gpu, "attention:batch=4,heads=32,sequence=8192,kv_cache=false," + options).time;
    };
    const Seconds causal = time("causal=true");
    EXPECT_NEAR(time("causal=false") / causal, 1.9, 0.12) << name;
    EXPECT_NEAR(time("causal=true,backward=true") / causal, 3, 0.5) << name;
    EXPECT_LT(time("causal=true,window=1024"), 0.4 * causal) << name;
    EXPECT_GT(time("causal=true,fused=false"), 3 * causal) << name;
  }
}

TEST(Attention, UnfusedSendsEveryScoreThroughMemory) {
  const Gpu gpu = gpu_named("a100-sxm-80gb");
  const Bytes scores(32.0 * 4096 * 4096 * 2);
  const std::string spec = "attention:heads=32,sequence=4096,kv_cache=false";
  EXPECT_NEAR(estimate_of(gpu, spec + ",fused=false").bytes / scores, 4, 0.2);  // written, read, written, read
  EXPECT_EQ(estimate_of(gpu, spec).bytes, Bytes(4.0 * 32 * 4096 * 128 * 2));    // Q, K, V and the output
}

TEST(Convolution, OnePixelFiltersAreAGemm) {
  Gpu gpu = gpu_named("a100-sxm-80gb");
  gpu.libraries.gemm.convolution_efficiency = 1;
  const std::string spec = "conv:batch=32,in_channels=256,out_channels=512,height=28,filter=1,precision=fp16,pass=";
  constexpr Count pixels = Count{32} * 28 * 28;
  EXPECT_EQ(estimate_of(gpu, spec + "forward").time, estimate(gpu, Gemm{pixels, 512, 256, Precision::fp16}).time);
  EXPECT_EQ(estimate_of(gpu, spec + "input-gradient").time,
            estimate(gpu, Gemm{pixels, 256, 512, Precision::fp16}).time);
  EXPECT_EQ(estimate_of(gpu, spec + "weight-gradient").time,
            estimate(gpu, Gemm{256, 512, pixels, Precision::fp16}).time);
}

TEST(Convolution, WinogradBeatsTheDirectAlgorithmsFlopBound) {
  const Gpu gpu = gpu_named("p100-sxm2");
  const Flops direct(2.0 * 64 * 56 * 56 * 9 * 256 * 256);  // a layer of VGG-16
  for (const char* pass : {"forward", "input-gradient", "weight-gradient"}) {
    const KernelEstimate layer =
        estimate_of(gpu, std::string("conv:batch=64,in_channels=256,out_channels=256,height=56,pass=") + pass);
    EXPECT_THAT(std::string(layer.grid.algorithm), testing::StartsWith("Winograd")) << pass;
    EXPECT_LT(layer.time, direct / peak_flops(gpu, Precision::fp32)) << pass;
    EXPECT_GT(layer.time, direct / 4 / peak_flops(gpu, Precision::fp32)) << pass;
  }
  const KernelEstimate strided = estimate_of(gpu, "conv:batch=64,in_channels=256,out_channels=256,height=56,stride=2");
  EXPECT_EQ(strided.grid.algorithm, "implicit GEMM");
  EXPECT_EQ(strided.flops, direct / 4);
}

TEST(Streaming, MovesEachByteThatTheKernelNeeds) {
  const Gpu gpu = gpu_named("a100-sxm-80gb");
  const Bytes matrix(65536.0 * 16384 * 2);
  const auto passes = [&](const std::string& spec) { return estimate_of(gpu, spec).bytes / matrix; };
  EXPECT_DOUBLE_EQ(passes("elementwise:bytes=2GiB"), 1);
  EXPECT_DOUBLE_EQ(passes("layernorm:m=65536,n=16384,fused=true"), 2);
  EXPECT_NEAR(passes("layernorm:m=65536,n=16384,fused=true,backward=true"), 3, 0.01);
  EXPECT_DOUBLE_EQ(passes("layernorm:m=65536,n=16384"), 3);  // the resident rows outgrow L2, so it reads twice
  EXPECT_DOUBLE_EQ(passes("softmax:m=65536,n=16384,fused=true,backward=true"), 3);
  EXPECT_DOUBLE_EQ(passes("softmax:m=4096,n=262144"), 4);
  EXPECT_DOUBLE_EQ(passes("embedding:tokens=65536,hidden=16384"), 2);
  EXPECT_DOUBLE_EQ(passes("optimizer:parameters=1073741824,bytes_per_parameter=28"), 14);
  EXPECT_DOUBLE_EQ(passes("axpy:n=1073741824,precision=bf16"), 3);
  EXPECT_NEAR(passes("scan:n=1073741824,precision=bf16"), 3, 0.01);
  EXPECT_DOUBLE_EQ(passes("mean-filter:height=65536,width=16384,precision=bf16"), 2);
}

TEST(Streaming, ObeysLittlesLawUntilDramIsFull) {
  const Gpu gpu = gpu_named("mtt-s80");
  const auto rate = [&](Count threads, Count loads) {
    const KernelEstimate axpy = estimate(gpu, Axpy{.n = Count{1} << 30, .parallelism = {threads, loads}});
    return axpy.bytes / axpy.time;
  };
  EXPECT_NEAR(rate(1024, 2) / (Bytes(1024 * 2 * 4) / Seconds(400e-9)), 1, 1e-3);
  EXPECT_NEAR(rate(2048, 2) / rate(1024, 2), 2, 1e-3);
  EXPECT_NEAR(rate(1024, 4) / rate(1024, 2), 2, 1e-3);
  EXPECT_NEAR(rate(22'400, 2) / rate(196'608, 8), 1, 1e-3);
}

TEST(KernelSpec, ReadsKeysInAnyOrderWithDefaults) {
  const auto gemm = std::get<Gemm>(parse_kernel("GEMM: k=3, n=2e3 ,m=1,sparse=true"));
  EXPECT_EQ(std::tuple(gemm.m, gemm.n, gemm.k, gemm.batch, gemm.precision, gemm.sparse),
            std::tuple(1, 2000, 3, 1, Precision::bf16, true));
  EXPECT_EQ(std::get<Attention>(parse_kernel("attention:heads=12,sequence=64")).kv_heads, 12);
  EXPECT_EQ(std::get<Elementwise>(parse_kernel("elementwise:bytes=1GiB")).bytes, gibibyte);
  EXPECT_EQ(std::get<Elementwise>(parse_kernel("elementwise:bytes=1024")).bytes, kibibyte);
  EXPECT_EQ(std::get<MeanFilter>(parse_kernel("mean-filter:height=9,loads=4")).parallelism.loads, 4);
}

TEST(KernelSpec, SaysWhatIsWrong) {
  const std::map<std::string, std::string> messages{
      {"", "gemm"},
      {"gem:m=1", "did you mean 'gemm'"},
      {"gemm", "m, n, k must be given"},
      {"gemm:m=1,n=1,k", "write key=value"},
      {"gemm:m=1,m=2,n=1,k=1", "'m' is given twice"},
      {"gemm:m=0,n=1,k=1", "m: '0' is out of range"},
      {"gemm:m=-4,n=1,k=1", "m: "},
      {"gemm:m=1e18,n=1,k=1", "m: "},
      {"gemm:m=1.5,n=1,k=1", "m: "},
      {"gemm:m=1,n=1,k=1,precision=fp17", "precision: 'fp17' is not known"},
      {"attention:heads=8,seqence=8", "did you mean 'sequence'"},
      {"attention:heads=8,kv_heads=3,sequence=8", "3 does not divide 8 heads"},
      {"elementwise:bytes=nan", "bytes: "},
      {"elementwise:bytes=1GB/s", "bytes: "}};
  for (const auto& entry : messages) {
    EXPECT_THAT(input_error_of([&] { parse_kernel(entry.first); }), testing::HasSubstr(entry.second)) << entry.first;
  }
}

}  // namespace
}  // namespace fabricsim
