#include <gtest/gtest.h>

#include "gpu/catalog_gpus.hpp"

namespace fabricsim {
namespace {

TEST(DecodeAttention, StreamsTheCache) {
  const Gpu gpu = gpu_named("h100-sxm");
  const KernelEstimate step = estimate_of(gpu, "attention:batch=4,heads=32,kv_heads=8,sequence=1,kv_sequence=65536");
  EXPECT_EQ(bound(step), Bound::memory);
  EXPECT_NEAR(step.bytes / Bytes(4.0 * 8 * 65536 * 256 * 2), 1, 0.01);
  EXPECT_GT(step.grid.split_k, 1);
}

TEST(DecodeAttention, AnH20IsBoundByMemoryAndNoSlowerThanAnH100) {
  const char* spec = "attention:batch=64,heads=64,kv_heads=8,sequence=1,kv_sequence=8192";
  const KernelEstimate on_h20 = estimate_of(gpu_named("h20"), spec);
  EXPECT_EQ(bound(on_h20), Bound::memory);
  EXPECT_LE(on_h20.time, estimate_of(gpu_named("h100-sxm"), spec).time);
}

// github.com/ai-dynamo/aiconfigurator, under SGLang 0.5.14. These are among the fitted rows.
TEST(DecodeAttention, MatchesPublishedTimes) {
  const std::vector<std::tuple<std::string, std::string, double>> microseconds{
      {"b200", "batch=1,heads=16,kv_heads=4,kv_sequence=256", 10.5},
      {"b200", "batch=512,heads=48,kv_heads=4,kv_sequence=256", 49.4},
      {"b200", "batch=32,heads=16,kv_heads=8,kv_sequence=32768", 598.6},
      {"h200", "batch=8,heads=64,kv_heads=4,kv_sequence=32768", 136.5}};
  for (const auto& [gpu, sizes, measured] : microseconds) {
    EXPECT_NEAR(estimate_of(gpu_named(gpu), "attention:sequence=1," + sizes).time / microsecond / measured, 1, 0.12)
        << gpu << " " << sizes;
  }
}

// github.com/deepseek-ai/FlashMLA reports up to 3,000 GB/s and 660 TFLOP/s in decoding on an H800, and 640 TFLOP/s in
// sparse prefill. Nothing was fitted to these.
TEST(DecodeAttention, LatentsComeNearFlashMlasRates) {
  const auto latent = [](const std::string& sizes) {
    return estimate_of(gpu_named("h800-sxm"),
                       "attention:kv_heads=1,head_dim=576,value_dim=512,values_in_keys=true,kv_cache=false," + sizes);
  };
  const KernelEstimate few_heads = latent("batch=128,heads=16,sequence=1,kv_sequence=16384");
  EXPECT_NEAR(few_heads.bytes / few_heads.time / gigabyte_per_second / 3000, 1, 0.1);
  const KernelEstimate many_heads = latent("batch=128,heads=128,sequence=2,kv_sequence=16384");
  EXPECT_NEAR((many_heads.flops / many_heads.time).value() / 660e12, 1, 0.15);
  const KernelEstimate sparse = latent("heads=128,sequence=4096,kv_sequence=8192,picked=2048");
  EXPECT_DOUBLE_EQ(sparse.flops.value(), 2.0 * 128 * (576 + 512) * 2048 * 4096);
  EXPECT_NEAR((sparse.flops / sparse.time).value() / 640e12, 1, 0.15);
}

}  // namespace
}  // namespace fabricsim
