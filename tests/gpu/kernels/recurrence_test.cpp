#include <gtest/gtest.h>

#include "gpu/catalog_gpus.hpp"

namespace fabricsim {
namespace {

KernelEstimate recurrence_on_h100(const std::string& sizes) {
  return estimate_of(gpu_named("h100-sxm"), "recurrence:heads=32,key_dim=128," + sizes);
}

TEST(Recurrence, CountsTheProductsOfItsChunks) {
  const double tokens = 8192;
  EXPECT_DOUBLE_EQ(recurrence_on_h100("sequence=8192").flops.value(),
                   tokens * 32 * (6 * 128 * 128 + 64 * (6 * 128 + 4 * 128)));
  const double inner = 32 * 64;
  EXPECT_DOUBLE_EQ(recurrence_on_h100("sequence=8192,rule=decay,key_heads=8,value_dim=64,chunk=128").flops.value(),
                   tokens * (4 * inner * 128 + 2 * 128 * (8 * 128 + inner)));
}

TEST(Recurrence, TakesLinearTimeAndSoOvertakesAttention) {
  const auto attention = [](const std::string& sequence) {
    return estimate_of(gpu_named("h100-sxm"), "attention:batch=8,heads=32,causal=true,sequence=" + sequence).time;
  };
  const Seconds long_one = recurrence_on_h100("batch=8,sequence=32768").time;
  const Seconds short_one = recurrence_on_h100("batch=8,sequence=1024").time;
  EXPECT_NEAR(long_one / short_one, 32, 2);
  EXPECT_LT(long_one, attention("32768") / 4);
  EXPECT_GT(short_one, attention("1024"));
}

TEST(Recurrence, DecodingReadsAndRewritesTheState) {
  const KernelEstimate step = recurrence_on_h100("batch=256,sequence=1");
  const double state = 256.0 * 32 * 128 * 128;
  EXPECT_NEAR(step.bytes / Bytes(2 * 2 * state), 1, 0.02);
  EXPECT_DOUBLE_EQ(step.flops.value(), 7 * state);
  EXPECT_EQ(bound(step), Bound::memory);
}

}  // namespace
}  // namespace fabricsim
