#include "study/export/export_control.hpp"

#include <gmock/gmock.h>

#include "scenario/bind.hpp"
#include "study/search/plan.hpp"
#include "support/scenarios.hpp"

namespace fabricsim {
namespace {

std::vector<ExportRule> us_rules() {
  RuleFile file;
  read_preset(test_catalog(), key("", file, "").presets(rule_catalog), "us");
  check_rules(file.rules);
  return file.rules;
}

ExportClass class_under_us(const std::string& rule, const ExportFigures& figures) {
  const std::vector<ExportClass> classes = classify(figures, us_rules());
  return *std::find_if(classes.begin(), classes.end(), [&](const ExportClass& one) { return one.rule == rule; });
}

struct ReportedOutcome {
  std::string gpu;
  std::string rule;
  std::string outcome;
  std::string test;
};

TEST(ExportRules, GiveTheOutcomesThatWereReported) {
  // NVIDIA's 10-K for 2024 and its 8-K of April 2025; tweaktown.com/news/95224; 91 FR 1684 names the H200.
  const std::string licence = "licence required";
  for (const auto& [gpu, rule, outcome, test] : std::vector<ReportedOutcome>{
           {"a100-sxm-80gb", "us-2022", licence, "3A090.a"},
           {"a100-sxm-80gb", "us-2023", licence, "3A090.a.1"},
           {"a800-sxm", "us-2022", "free", "I/O 463 GB/s < 600"},
           {"a800-sxm", "us-2023", licence, "3A090.a.1"},
           {"h100-sxm", "us-2022", licence, "3A090.a"},
           {"h100-sxm", "us-2023", licence, "3A090.a.1"},
           {"h800-sxm", "us-2022", "free", "I/O 526 GB/s < 600"},
           {"h800-sxm", "us-2023", licence, "3A090.a.1"},
           {"h20", "us-2023", "free", "TPP 2,368 < 2,400"},
           {"h20", "us-2025-04", licence, "memory 4,000 GB/s >= 1,400"},
           {"h200", "us-2026-01", "licence required, reviewed case by case", "< 21,000"},
           {"l40s", "us-2023", licence, "3A090.a.1"},
           {"l20", "us-2023", "free", "density 3.14 < 3.2"},
           {"l4", "us-2023", licence, "3A090.a.2"},
           {"rtx-4090", "us-2023", "controlled, with licence exception NAC open", "3A090.a.1"},
           {"rtx-4090d", "us-2023", "free", "Note 2"},
           // Computed from the rules, and not reported.
           {"h20", "us-2026-01", licence, "bandwidth test"},
           {"b200", "us-2026-01", "licence required, denial presumed", ">= 21,000"},
           {"l20", "us-2026-11", "free", ""},
           {"rtx-4090", "us-2026-01", "controlled, with licence exception NAC open", "3A090.a.1"},
       }) {
    const ExportClass verdict = class_under_us(rule, export_figures(gpu_named(gpu)));
    EXPECT_EQ(verdict.outcome, outcome) << gpu << " " << rule;
    EXPECT_EQ(verdict.controlled, outcome != "free") << gpu << " " << rule;
    EXPECT_THAT(verdict.test, testing::HasSubstr(test)) << gpu << " " << rule;
  }
}

TEST(ExportRules, AThresholdHoldsFromItsValueUp) {
  ExportFigures chip{.tpp = 2400, .die_area_mm2 = 1000};
  EXPECT_THAT(class_under_us("us-2023", chip).test, testing::StartsWith("3A090.b.1"));
  chip.tpp = 2399.9;
  EXPECT_FALSE(class_under_us("us-2023", chip).controlled);
}

TEST(ExportRules, AnUnknownDieIsNeverCalledFreeWhereItMatters) {
  EXPECT_THAT(class_under_us("us-2023", {.tpp = 2000}).outcome, testing::HasSubstr("die_area_mm2"));
  EXPECT_FALSE(class_under_us("us-2023", {.tpp = 1000}).controlled);
}

TEST(ExportRules, ADataCenterIsTestedByItsTotal) {
  ExportFigures chip = export_figures(gpu_named("b200"));  // 12,000,000 over 36,000 is 333.3
  chip.gpus = 333;
  EXPECT_THAT(class_under_us("us-2026-11", chip).outcome, testing::Not(testing::HasSubstr("data center")));
  chip.gpus = 334;
  EXPECT_THAT(class_under_us("us-2026-11", chip).outcome, testing::HasSubstr("data center"));
}

Scenario capped_job(const std::vector<std::string>& settings = {}) {
  return scenario_from(R"(
cluster: {node: dgx-a100, nodes: 2, gpus_per_node: 4}
model: {layers: 6, hidden: 4096, heads: 8, vocab: 32000}
training: {sequence: 4096, global_batch: 24, micro_batch: 2, parallel: {tensor: 4}}
)",
                       settings);
}

Restriction nvlink_restriction(double gigabytes) { return {.caps = {.nvlink = gigabytes * gigabyte_per_second}}; }

TEST(ExportControl, AnA100CappedAt400IsAnA800) {
  const ExportStudy study =
      export_control(capped_job({"cluster.gpus_per_node=8"}), {nvlink_restriction(400), {.gpu = gpu_named("a800-sxm")}},
                     us_rules(), {}, Workers(2));
  const RestrictedJob& cut = study.rows.at(0);
  const RestrictedJob& a800 = study.rows.at(1);
  EXPECT_GT(cut.own->step_time, study.baseline.own->step_time);
  EXPECT_NEAR(cut.own->step_time / a800.own->step_time, 1, 1e-9);
  EXPECT_NEAR(cut.replanned->job.step_time / a800.replanned->job.step_time, 1, 1e-9);
  EXPECT_TRUE(study.baseline.classes[0].controlled);
  EXPECT_FALSE(cut.classes[0].controlled);
}

TEST(ExportControl, EachCapCostsAndPlanningAnewIsNeverSlower) {
  const ExportStudy study = export_control(capped_job(),
                                           {nvlink_restriction(900),
                                            nvlink_restriction(100),
                                            {.caps = {.nic = gigabyte_per_second}},
                                            {.caps = {.memory = 500 * gigabyte_per_second}},
                                            {.caps = {.tpp = 2400}}},
                                           us_rules(), {}, Workers(2));
  EXPECT_EQ(study.rows[0].own->step_time, study.baseline.own->step_time);
  EXPECT_EQ(study.rows[0].extra_gpus, 0);
  for (std::size_t index = 1; index < study.rows.size(); ++index) {
    const RestrictedJob& row = study.rows[index];
    EXPECT_GT(row.own->step_time, 1.05 * study.baseline.own->step_time) << index;
    EXPECT_LE(row.replanned->job.step_time, row.own->step_time) << index;
  }
  EXPECT_NEAR(study.rows[4].figures[0].tpp, 2400, 1e-6);
}

TEST(ExportControl, TheExtraGpusAreTheFewestThatWinTheTimeBack) {
  const Restriction restriction{.caps = {.tpp = 2400}};
  Scenario scenario = capped_job();
  const ExportStudy study = export_control(scenario, {restriction}, us_rules(), {}, Workers(2));
  const Count needed = 2 + study.rows[0].extra_gpus.value() / 4;
  scenario.cluster = capped(scenario.cluster, restriction.caps);
  for (scenario.cluster.nodes = 2; scenario.cluster.nodes <= needed; ++scenario.cluster.nodes) {
    EXPECT_EQ(plan(scenario, {}, 1, Workers(2)).rows.at(0).step_time <= study.baseline.replanned->job.step_time,
              scenario.cluster.nodes == needed);
  }
}

TEST(ExportControl, AGpuThatCannotRunTheJobIsARowWithItsError) {
  const ExportStudy study =
      export_control(capped_job({"training.precision=bf16"}), {{.gpu = gpu_named("t4")}, {.gpu = gpu_named("l20")}},
                     us_rules(), {}, Workers(2));
  EXPECT_THAT(study.rows[0].error, testing::HasSubstr("bf16"));
  EXPECT_TRUE(study.rows[1].replanned) << study.rows[1].error;
}

TEST(CompliantCaps, The2022RuleIsPassedByCuttingEitherNvlinkOrMath) {
  const Cluster cluster = scenario_from("cluster: dgx-h100").cluster;
  const std::vector<ExportRule> rules{us_rules().front()};
  const std::vector<Caps> designs = compliant_caps(cluster, rules);
  ASSERT_EQ(designs.size(), 2);
  EXPECT_NEAR(designs[0].nvlink.value() / gigabyte_per_second, 600 - 126, 1);  // PCIe 5 is 63 GB/s each way
  EXPECT_NEAR(designs[1].tpp.value(), 4800, 5);
  EXPECT_FALSE(designs[0].tpp || designs[1].nvlink);
  for (const Caps& caps : designs) {
    EXPECT_FALSE(classify(export_figures(capped(cluster, caps)).front(), rules).back().controlled);
  }
}

TEST(CompliantCaps, EveryDesignPassesItsRule) {
  const Cluster cluster = scenario_from("cluster: {node: dgx-b200, nodes: 1024}").cluster;
  const std::vector<ExportRule> rules = us_rules();
  const std::vector<Caps> designs = compliant_caps(cluster, rules);
  ASSERT_FALSE(designs.empty());
  for (const Caps& caps : designs) {
    EXPECT_FALSE(classify(export_figures(capped(cluster, caps)).front(), rules).back().controlled) << describe(caps);
  }
}

TEST(CompliantCaps, ALimitOnTheClusterTakesNodesAway) {
  const std::vector<ExportRule> rules{{.name = "total", .tests = {{.cluster_tpp = {.at_least = 1e6}}}}};
  const Cluster cluster = scenario_from("cluster: {node: dgx-a100, nodes: 100}").cluster;
  EXPECT_EQ(compliant_caps(cluster, rules).at(0).nodes, 25);  // 1,000,000 over 8 x 4,992 is 25.04
}

}  // namespace
}  // namespace fabricsim
