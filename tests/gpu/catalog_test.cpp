#include <gmock/gmock.h>

#include "gpu/catalog_gpus.hpp"
#include "gpu/datasheet.hpp"
#include "gpu/mig.hpp"
#include "input/gpu_reader.hpp"

namespace fabricsim {
namespace {

using testing::HasSubstr;

TEST(GpuCatalog, GivesTheDatasheetsDenseRates) {
  using enum Precision;
  const std::vector<std::tuple<std::string, Precision, double>> teraflops{{"gtx-480", fp32, 1.345},
                                                                          {"m2090", fp64, 0.666},
                                                                          {"k80", fp32, 8.74 / 2},
                                                                          {"gtx-980", fp32, 4.98},
                                                                          {"m40", fp32, 6.84},
                                                                          {"p100-sxm2", fp16, 21.2},
                                                                          {"p100-pcie", fp64, 4.67},
                                                                          {"v100-sxm2-16gb", fp16, 125},
                                                                          {"v100-sxm2-32gb", fp64, 7.8},
                                                                          {"v100-pcie", fp16, 112},
                                                                          {"t4", int8, 130},
                                                                          {"a100-sxm-80gb", tf32, 156},
                                                                          {"a100-pcie-40gb", bf16, 312},
                                                                          {"a100-pcie-80gb", int4, 1248},
                                                                          {"a800-sxm", bf16, 312},
                                                                          {"a40", bf16, 149.7},
                                                                          {"l4", fp8, 242},
                                                                          {"l20", bf16, 119.5},
                                                                          {"l40s", fp8, 733},
                                                                          {"rtx-4090", bf16, 165},
                                                                          {"rtx-4090d", fp32, 73.5},
                                                                          {"rtx-pro-6000", fp32, 117},
                                                                          {"h100-sxm", bf16, 989},
                                                                          {"h100-sxm", fp32, 66.9},
                                                                          {"h100-pcie", fp8, 1513},
                                                                          {"h800-sxm", fp8, 1979},
                                                                          {"h20", bf16, 148},
                                                                          {"h200", tf32, 494.5},
                                                                          {"gh200", bf16, 989},
                                                                          {"b100", fp4, 7000},
                                                                          {"b200", fp6, 4500},
                                                                          {"gb200", bf16, 2500},
                                                                          {"b300", fp8, 4500},
                                                                          {"gb300", fp4, 15000},
                                                                          {"rubin", fp4, 35000},
                                                                          {"mi300x", bf16, 1307},
                                                                          {"mi325x", fp8, 2610},
                                                                          {"mi250x", bf16, 383},
                                                                          {"tpu-v5p", bf16, 459},
                                                                          {"titan-rtx", fp16, 130},
                                                                          {"mi355x", fp4, 10100},
                                                                          {"gaudi-3", bf16, 1677},
                                                                          {"ascend-910c", int8, 1504},
                                                                          {"rtx-3090", bf16, 71},
                                                                          {"rtx-3090", int8, 284},
                                                                          {"rtx-5090", bf16, 209.5},
                                                                          {"rtx-5090", fp4, 1676},
                                                                          {"rtx-5090d", fp4, 1188},
                                                                          {"rtx-a6000", bf16, 155},
                                                                          {"a10", bf16, 125},
                                                                          {"h200-nvl", fp8, 1671},
                                                                          {"h800-pcie", bf16, 756},
                                                                          {"h20-3e", fp8, 296},
                                                                          {"quadro-rtx-8000", fp16, 130},
                                                                          {"max-1550", bf16, 832}};
  for (const auto& [name, precision, published] : teraflops) {
    EXPECT_NEAR(peak_flops(gpu_named(name), precision).value() / 1e12 / published, 1, 0.01) << name;
  }
}

// ml-engineering's best bf16 GEMMs, and for the Ascend zzc0721/torch-performance-test-data's.
TEST(GpuCatalog, OtherVendorsSustainWhatWasMeasured) {
  const std::map<std::string, double> teraflops{
      {"gaudi-2", 419}, {"gaudi-3", 1243}, {"mi355x", 1565}, {"mi325x", 785}, {"ascend-910b", 315}};
  for (const auto& [name, measured] : teraflops) {
    EXPECT_NEAR(large_gemm_rate(gpu_named(name), Precision::bf16).value() / 1e12 / measured, 1, 0.05) << name;
  }
}

// From aiconfigurator's system files and modal-labs/modal-client#2797.
TEST(GpuCatalog, MemoryIsWhatNvidiaSmiShows) {
  const std::map<std::string, double> mebibytes{{"b300", 275'040},    {"gb300", 284'208}, {"gb200", 189'471},
                                                {"h100-sxm", 81'559}, {"l40s", 46'068},   {"l4", 23'034},
                                                {"t4", 15'360}};
  for (const auto& [name, shown] : mebibytes) {
    EXPECT_EQ(gpu_named(name).memory.size, shown * mebibyte) << name;
  }
}

TEST(GpuCatalog, TppIsTheLargestRateTimesItsBits) {
  const std::map<std::string, double> expected{
      {"a100-sxm-80gb", 312 * 16}, {"h100-sxm", 1979 * 8},   {"h20", 296 * 8},  {"l20", 239 * 8},
      {"l40s", 733 * 8},           {"rtx-4090d", 588.4 * 8}, {"b200", 9000 * 4}};
  for (const auto& [name, published] : expected) {
    EXPECT_NEAR(tpp(gpu_named(name)) / published, 1, 0.001) << name;
  }
}

TEST(GpuCatalog, EveryGpuSustainsAFairShareOfItsPeakAndItsBandwidth) {
  ASSERT_GT(catalog_gpus().size(), 35U);
  for (const Gpu& gpu : catalog_gpus()) {
    for (const Precision precision : precisions(gpu)) {
      const KernelEstimate gemm = estimate(gpu, Gemm{16384, 16384, 16384, precision});
      EXPECT_GT(gemm.flops / gemm.time / peak_flops(gpu, precision), 0.25) << gpu.name << " " << name_of(precision);
    }
    const KernelEstimate copy = estimate(gpu, Elementwise{4 * gibibyte});
    EXPECT_GT(copy.bytes / copy.time / gpu.memory.bandwidth, 0.6) << gpu.name;
    EXPECT_EQ(bound(copy), Bound::memory) << gpu.name;
  }
}

TEST(GpuCatalog, AMissingPrecisionIsRefusedWithThoseThatExist) {
  for (const char* spec : {"gemm:m=8,n=8,k=8,precision=bf16", "attention:heads=1,sequence=8", "layernorm:m=8,n=8",
                           "conv:in_channels=8,out_channels=8,height=8,precision=fp8", "axpy:n=8,precision=fp4"}) {
    EXPECT_THAT(input_error_of([&] { estimate_of(gpu_named("p100-sxm2"), spec); }),
                HasSubstr("it has fp64, fp32, fp16"))
        << spec;
  }
  EXPECT_FALSE(supports(gpu_named("h100-sxm"), Precision::int4));
}

TEST(GpuCatalog, AUsersGpuChangesOnlyWhatItNames) {
  const Gpu gpu =
      read_gpu(test_catalog(), "h100-sxm", {parse_setting("sms=66"), parse_setting("memory.bandwidth=2TB/s")});
  EXPECT_DOUBLE_EQ(peak_flops(gpu, Precision::fp8) / peak_flops(gpu_named("h100-sxm"), Precision::fp8), 0.5);
  EXPECT_EQ(gpu.memory.bandwidth, Bandwidth(2e12));
  EXPECT_EQ(gpu.memory.size, gpu_named("h100-sxm").memory.size);
  for (const char* setting :
       {"sms=0", "clock=0Hz", "memory.bandwidth=0GB/s", "sm.warps=0", "power=0W", "sm.tensor.bf16=-1"}) {
    EXPECT_NE(input_error_of([&] { read_gpu(test_catalog(), "h100-sxm", {parse_setting(setting)}); }), "") << setting;
  }
}

TEST(Mig, ASliceHasItsShareOfSmsCacheAndMemory) {
  const Gpu slice = read_gpu(test_catalog(), "a100-sxm-80gb:3g.40gb");
  EXPECT_EQ(slice.name, "a100-sxm-80gb:3g.40gb");
  EXPECT_EQ(slice.sms, 3 * 14);
  EXPECT_EQ(slice.memory.size, 40 * gibibyte);
  EXPECT_EQ(slice.memory.bandwidth, Bandwidth(2039e9 / 2));
  EXPECT_EQ(slice.l2.size, 20 * mebibyte);
  EXPECT_EQ(slice.nvlink.total, Bandwidth());
}

TEST(Mig, EveryProfileGetsAboutTheMemoryInItsName) {
  for (const Gpu& gpu : catalog_gpus()) {
    for (const std::string& profile : gpu.mig.slice_sms > 0 ? gpu.mig.profiles : std::vector<std::string>()) {
      EXPECT_NEAR(mig_slice(gpu, profile).memory.size / gibibyte / std::stod(profile.substr(3)), 1, 0.08)
          << gpu.name << ":" << profile;
    }
  }
}

TEST(Mig, TheSmallestSliceTakesSevenToEightTimesAsLong) {
  // Not so on a B200, whose slice has 18 of 148 SMs: under an eighth.
  for (const char* name : {"a100-sxm-40gb", "a100-sxm-80gb", "h100-sxm", "h200"}) {
    const Gpu gpu = gpu_named(name);
    const Gpu slice = mig_slice(gpu, gpu.mig.profiles.front());
    for (const char* spec : {"gemm:m=8192,n=8192,k=8192", "gemm:m=16384,n=16384,k=16384", "elementwise:bytes=4GiB"}) {
      const double ratio = estimate_of(slice, spec).time / estimate_of(gpu, spec).time;
      EXPECT_TRUE(ratio >= 7 && ratio <= 8) << name << " " << spec << ": " << ratio;
    }
  }
}

TEST(Mig, AnUnknownProfileIsRefused) {
  EXPECT_THAT(input_error_of([] { mig_slice(gpu_named("a100-sxm-80gb"), "5g.50gb"); }),
              HasSubstr("it has 1g.10gb, 1g.20gb"));
  EXPECT_THAT(input_error_of([] { mig_slice(gpu_named("l40s"), "1g.10gb"); }), HasSubstr("has no MIG"));
}

}  // namespace
}  // namespace fabricsim
