#include <fmt/core.h>
#include <gmock/gmock.h>

#include <regex>

#include "fit/job.hpp"
#include "fit/summary.hpp"
#include "gpu/kernels/estimate.hpp"
#include "input/gpu_reader.hpp"
#include "support/program.hpp"
#include "support/scenarios.hpp"

namespace fabricsim::fit {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

/// A catalog of one GPU with two marked constants, and measurements that it made with other values of them.
class Fitting : public testing::Test {
 protected:
  static std::string gpu_text(const std::string& efficiency, const std::string& launch) {
    return "sms: 100\nclock: 1 GHz\npower: 300 W\npcie_generation: 4\nsm: {vector: {fp32: 128}}\n"
           "memory:\n  size: 16 GiB\n  bandwidth: 1 TB/s\n  read_efficiency: " +
           efficiency +
           "  # fit kernels 0.5..1\n  write_efficiency: 0.8  # fit training 0.5..1\nlibraries:\n  launch: " + launch +
           "  # fit kernels 1..10\n";
  }

  void SetUp() override {
    std::filesystem::create_directories(folder_.path("topologies/gpus"));
    folder_.write(file_, gpu_text("0.7", "5 us"));
    const Gpu truth = read_gpu(Catalog(folder_.path()), "toy");
    std::string csv = "source,gpu,spec,time_us\n";
    for (int power = 10; power < 32; power += 2) {
      const std::string spec = fmt::format("axpy:n={},loads=8", Count{1} << power);
      const double time = estimate(truth, parse_kernel(spec)).time / microsecond;
      csv += fmt::format("true,toy,\"{0}\",{1}\nslow,toy,\"{0}\",{2}\n", spec, time, 2 * time);
    }
    folder_.write("kernels.csv", csv);
    folder_.write(file_, gpu_text("0.9", "2us"));
  }

  std::string run(FitJob job) {
    Catalog catalog(folder_.path());
    job.data = folder_.path();
    job.options.solver.pull = 1e-5;
    return run_job(catalog, job);
  }

  ScratchFolder folder_;
  const std::string file_ = "topologies/gpus/toy.yaml";
};

TEST_F(Fitting, WritesTheValuesThatMadeTheDataAndNothingElse) {
  run({.only = {"true"}, .write = true});
  EXPECT_EQ(folder_.read(file_), gpu_text("0.7", "5us"));
}

TEST_F(Fitting, FitsOnlyTheConstantsThatAreNamed) {
  run({.constants = {"libraries.launch"}, .only = {"true"}, .write = true});
  EXPECT_THAT(folder_.read(file_), HasSubstr("read_efficiency: 0.9 "));
  EXPECT_THAT(folder_.read(file_), ContainsRegex("launch: 5[.0-9]*us"));
}

TEST_F(Fitting, ScoresAHeldOutSourceWithTheOthersFit) {
  const std::string text = run({.hold_out = {"slow"}, .csv = folder_.path("rows.csv")});
  EXPECT_THAT(text, ContainsRegex("slow toy +11 +50.0% +-50.0%"));
  EXPECT_THAT(text, Not(HasSubstr("true toy")));
  EXPECT_EQ(split(trimmed(folder_.read("rows.csv")), '\n').size(), 12U);
  EXPECT_EQ(folder_.read(file_), gpu_text("0.9", "2us"));
  EXPECT_THAT(run({.hold_out_each = "source"}), ContainsRegex("slow toy +11 +50.0%.*true toy +11 +[5-9].\\..% +\\+"));
}

TEST_F(Fitting, OneSetOfSlopesGivesEachHoldOutAndTheFitOfAllRows) {
  folder_.write("kernels.csv", std::regex_replace(folder_.read("kernels.csv"), std::regex("slow,.*\n"), ""));
  const std::string rows = folder_.read("kernels.csv");
  folder_.write("kernels.csv", rows + std::regex_replace(rows.substr(rows.find('\n') + 1), std::regex("true"), "twin"));
  folder_.write(file_, gpu_text("0.7", "2us"));
  // A time is a straight line in its launch, so the lines are exact.
  const std::string text = run({.hold_out_each = "source", .linear = true, .write = true});
  EXPECT_THAT(text, ContainsRegex("true toy +11 +0.0%.*twin toy +11 +0.0%.*0.0% over 2 hold-outs"));
  EXPECT_EQ(folder_.read(file_), gpu_text("0.7", "5us"));
}

TEST_F(Fitting, RefusesBadInputWithItsPlace) {
  EXPECT_THAT(input_error_of([&] { run({.hold_out = {"slwo"}}); }), HasSubstr("is no source or GPU"));
  EXPECT_THAT(input_error_of([&] { run({.constants = {"nothing"}}); }), HasSubstr("no constant of kernels"));
  folder_.write(file_, gpu_text("0.4", "2us"));
  EXPECT_THAT(input_error_of([&] { run({}); }), HasSubstr("toy.yaml:9: 0.4 is not between its bounds"));
  folder_.write("kernels.csv", "source,gpu,spec,time_us\na,toy,axpy:n=1\n");
  EXPECT_THAT(input_error_of([&] { run({}); }), HasSubstr("kernels.csv:2: has 3 cells"));
}

TEST(FitScores, WeighEachSourceAlikeAndCountARefusalAsAllWrong) {
  const std::vector<Point> points{{nullptr, "gemm", "large", 10, 11},
                                  {nullptr, "gemm", "large", 10, 9},
                                  {nullptr, "gemm", "large", 10, 9},
                                  {nullptr, "gemm", "small", 10, std::nullopt}};
  const Score score = scores_of(points).at("gemm").overall;
  EXPECT_NEAR(score.error, (0.1 + 1) / 2, 1e-12);
  EXPECT_NEAR(score.bias, (-0.1 / 3 + 1) / 2, 1e-12);
}

TEST(FitCases, DottedColumnsAreTheScenario) {
  const std::vector<Row> curve = parse_rows(
      "source,cluster.node,cluster.nodes,op,algorithm,size_bytes,time_us\n"
      "a,dgx-h100,,all-reduce,ring,8589934592,1\n",
      "collectives.csv");
  // A ring on eight H100s has a bus bandwidth of about 370 GB/s.
  const double time_us = cases_of(TableName::collectives, curve).at(0).predict(test_catalog()).values.at(0);
  EXPECT_NEAR(8589934592.0 * 1.75 / time_us / 1e3, 370, 20);

  const std::vector<Row> run =
      parse_rows("source,cluster.node,model,training.global_batch,step_time_s,memory_gib\na,dgx-h100,gpt2,8,1,1\n",
                 "training.csv");
  const Case step = cases_of(TableName::training, run).at(0);
  EXPECT_EQ(step.points.at(1).figure, "peak memory");
  EXPECT_THAT(step.predict(test_catalog()).values, testing::ElementsAre(testing::Lt(0.5), testing::Gt(0.5)));
}

TEST(FitConstants, EveryMarkInTheCatalogsIsWellFormed) {
  for (const TableName table : all_values<TableName>()) {
    const Constants constants(test_catalog().root(), table);
    EXPECT_FALSE(constants.list().empty()) << name_of(table);
    for (const Constant& constant : constants.list()) {
      EXPECT_FALSE(constant.name.ends_with(':')) << constant.name << constant.location.line;
    }
  }
}

}  // namespace
}  // namespace fabricsim::fit
