#include <gmock/gmock.h>

#include <random>

#include "study/export/export_jobs.hpp"

namespace fabricsim {
namespace {

Restriction nvlink_restriction(double gigabytes) { return {.caps = {.nvlink = gigabytes * gigabyte_per_second}}; }

const RestrictedTraining& trained(const ExportStudy& study, std::size_t row) {
  return study.rows.at(row).training.value();
}

TEST(ExportControl, AnA100CappedAt400IsAnA800) {
  const ExportStudy study =
      study_of(capped_job({"cluster.gpus_per_node=8"}), {nvlink_restriction(400), {.gpu = gpu_named("a800-sxm")}});
  const RestrictedTraining& cut = trained(study, 0);
  const RestrictedTraining& a800 = trained(study, 1);
  EXPECT_GT(cut.own->step_time, study.baseline.training->own->step_time);
  EXPECT_NEAR(cut.own->step_time / a800.own->step_time, 1, 1e-9);
  EXPECT_NEAR(cut.replanned->job.step_time / a800.replanned->job.step_time, 1, 1e-9);
  EXPECT_NEAR(cut.slowdown->range.high, a800.slowdown->range.high, 1e-9);
  EXPECT_TRUE(study.baseline.classes[0].controlled);
  EXPECT_FALSE(study.rows[0].classes[0].controlled);
}

TEST(ExportControl, EachCapCostsAndPlanningAnewIsNeverSlower) {
  const ExportStudy study = study_of(capped_job(), {nvlink_restriction(900),
                                                    nvlink_restriction(100),
                                                    {.caps = {.nic = gigabyte_per_second}},
                                                    {.caps = {.memory = 500 * gigabyte_per_second}},
                                                    {.caps = {.tpp = 2400}}});
  const Seconds uncapped = study.baseline.training->own->step_time;
  EXPECT_EQ(trained(study, 0).own->step_time, uncapped);
  EXPECT_EQ(trained(study, 0).extra_gpus, 0);
  for (std::size_t index = 1; index < study.rows.size(); ++index) {
    const RestrictedTraining& row = trained(study, index);
    EXPECT_GT(row.own->step_time, 1.05 * uncapped) << index;
    EXPECT_LE(row.replanned->job.step_time, row.own->step_time) << index;
    EXPECT_LE(row.slowdown->range.low, row.slowdown->ratio) << index;
    EXPECT_GE(row.slowdown->range.high, row.slowdown->ratio) << index;
  }
  EXPECT_NEAR(study.rows[4].figures[0].tpp, 2400, 1e-6);
}

TEST(ExportControl, ATighterCapIsNeverFasterAndFivePercentCostsAtMostTen) {
  std::mt19937 random(17);
  const auto between = [&](double low, double high) {
    return low * std::pow(high / low, std::uniform_real_distribution()(random));
  };
  const std::array<std::function<Caps(double)>, 4> kinds{
      [](double share) { return Caps{.nvlink = share * 900 * gigabyte_per_second}; },
      [](double share) { return Caps{.nic = share * 50 * gigabyte_per_second}; },
      [](double share) { return Caps{.memory = share * 3350 * gigabyte_per_second}; },
      [](double share) { return Caps{.tpp = share * 15832}; }};
  for (const char* node : {"dgx-h100", "dgx-a100", "mi300x-8"}) {
    for (const auto& kind : kinds) {
      std::vector<Restriction> caps;
      for (const double share : {between(0.45, 1), between(0.1, 0.4)}) {
        caps.insert(caps.end(), {{.caps = kind(share)}, {.caps = kind(0.95 * share)}});
      }
      const ExportStudy study = study_of(
          capped_job({std::string("cluster.node=") + node, "model.layers=2", "training.global_batch=8"}), caps);
      double looser = 1;
      for (std::size_t row = 0; row < caps.size(); ++row) {
        const double ratio =
            trained(study, row).replanned.value().job.step_time / study.baseline.training->replanned->job.step_time;
        SCOPED_TRACE(std::string(node) + " " + describe(caps[row].caps));
        EXPECT_GE(ratio, looser * (1 - 1e-9));
        EXPECT_TRUE(row % 2 == 0 || ratio <= 1.1 * looser) << ratio / looser;
        looser = ratio;
      }
    }
  }
}

TEST(ExportControl, ATppCapLeavesGemmsOnTheTensorCores) {
  // An H100's vector units have a TPP of 2,141 at 16 bits.
  const ExportStudy study =
      study_of(capped_job({"cluster.node=dgx-h100"}), {{.caps = {.tpp = 2200}}, {.caps = {.tpp = 2100}}});
  EXPECT_NEAR(trained(study, 1).slowdown->ratio / trained(study, 0).slowdown->ratio, 2200.0 / 2100, 0.012);
}

TEST(ExportControl, TheExtraGpusAreTheFewestThatWinTheTimeBack) {
  const Restriction restriction{.caps = {.tpp = 2400}};
  Scenario scenario = capped_job();
  const ExportStudy study = study_of(scenario, {restriction});
  const Count needed = 2 + trained(study, 0).extra_gpus.value() / 4;
  scenario.cluster = capped(scenario.cluster, restriction.caps);
  for (scenario.cluster.nodes = 2; scenario.cluster.nodes <= needed; ++scenario.cluster.nodes) {
    EXPECT_EQ(
        plan(scenario, {}, 1, Workers(2)).rows.at(0).step_time <= study.baseline.training->replanned->job.step_time,
        scenario.cluster.nodes == needed);
  }
}

TEST(ExportControl, TheSpanOfAnAssumptionIsThatOfItsTwoEnds) {
  const auto h800 = [](const std::string& overlap) {
    const ExportStudy study =
        export_control({capped_job({"cluster.node=dgx-h100", "training.framework.overlap.tensor=" + overlap})},
                       {nvlink_restriction(400)}, us_rules(), {.fixed = {LayoutKey::tensor}}, Workers(2));
    return trained(study, 0).slowdown.value();
  };
  const Slowdown between = h800("backward");
  const auto [least, most] = std::minmax({h800("none").ratio, between.ratio, h800("full").ratio});
  ASSERT_EQ(between.spans.size(), 1);
  EXPECT_DOUBLE_EQ(between.spans[0].replanned.low, least);
  EXPECT_DOUBLE_EQ(between.spans[0].replanned.high, most);
  EXPECT_LE(between.range.low, least);
  EXPECT_GE(between.range.high, most);
}

TEST(ExportControl, AGpuThatCannotRunTheJobIsARowWithItsError) {
  const ExportStudy study = study_of(capped_job({"training.precision=bf16"}),
                                     {{.gpu = gpu_named("t4")}, {.gpu = gpu_named("l20")}, {.gpu = gpu_named("a40")}});
  EXPECT_THAT(trained(study, 0).error, testing::HasSubstr("bf16"));
  EXPECT_TRUE(trained(study, 1).replanned) << trained(study, 1).error;
  EXPECT_TRUE(trained(study, 2).replanned) << trained(study, 2).error;
}

TEST(ExportControl, AChipWithoutFp8TrainsInBf16) {
  const ExportStudy study =
      study_of(capped_job({"cluster.node=dgx-h100", "training.precision=fp8"}), {{.gpu = gpu_named("a100-sxm-80gb")}});
  EXPECT_EQ(trained(study, 0).replanned.value().job.training->training.precision, Precision::bf16);
}

}  // namespace
}  // namespace fabricsim
