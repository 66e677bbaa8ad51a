#include <gmock/gmock.h>

#include "report/report.hpp"
#include "support/program.hpp"

namespace fabricsim {
namespace {

Json gpu_command_json(std::vector<std::string> arguments) {
  arguments.emplace_back("--json");
  const Outcome outcome = run_fabricsim(arguments);
  EXPECT_EQ(outcome.status, 0) << outcome.errors;
  return Json::parse(outcome.output);
}

TEST(GpuCommand, DerivesTheFiguresOfAUsersFile) {
  const ScratchFolder folder;
  const std::string file = folder.write("wide.yaml", "base: mtt-s80\nmemory: {bandwidth: 896 GB/s}\n");
  const Json json = gpu_command_json({"gpu", file});
  EXPECT_NEAR(json["bytes_in_flight"], 896 * 400, 1e-6);
  EXPECT_NEAR(json["threads_to_saturate"], 896 * 400.0 / 8, 1e-6);
  EXPECT_NEAR(json["thread_ratio"], 8.8 / 2, 0.05);
  EXPECT_NEAR(json["compute_intensity"], 131.0 / 2, 0.5);
  EXPECT_NEAR(json["peak_flops_per_s"]["fp32"], 14.7e12, 0.05e12);
}

TEST(GpuCommand, ListsTheCatalogWithoutItsGenerations) {
  const Outcome outcome = run_fabricsim({"gpu", "--csv"});
  EXPECT_THAT(outcome.output, testing::HasSubstr("\nh100-sxm,hopper,132,"));
  EXPECT_THAT(outcome.output, testing::Not(testing::HasSubstr("\nhopper,")));
}

TEST(KernelCommand, AnswersEachSpecInOrder) {
  const Json results = gpu_command_json({"kernel", "a100-sxm-80gb:3g.40gb", "gemm:m=4096,n=4096,k=4096",
                                         "elementwise:bytes=1GiB", "axpy:n=1"})["results"];
  ASSERT_EQ(results.size(), 3U);
  EXPECT_EQ(results[0]["flops"], 2.0 * 4096 * 4096 * 4096);
  EXPECT_EQ(results[0]["bound"], "compute");
  EXPECT_EQ(results[1]["bytes"], 1 << 30);
  EXPECT_EQ(results[1]["bound"], "memory");
  EXPECT_EQ(results[2]["bound"], "latency");
  EXPECT_EQ(results[2]["waves"], 1);
}

TEST(KernelCommand, RefusesAMissingPrecisionWithStatusTwo) {
  const Outcome outcome = run_fabricsim({"kernel", "a100-sxm-80gb", "gemm:m=8,n=8,k=8,precision=fp8"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(outcome.output, "");
  EXPECT_THAT(outcome.errors, testing::HasSubstr("has no fp8; it has fp64, fp32, tf32"));
}

}  // namespace
}  // namespace fabricsim
