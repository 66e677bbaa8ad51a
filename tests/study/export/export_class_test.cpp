#include <gmock/gmock.h>

#include "study/export/export_jobs.hpp"

namespace fabricsim {
namespace {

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
           {"rtx-5090d", "us-2023", "free", "Note 2"},
           // Computed from the rules, and not reported.
           {"gaudi-3", "us-2022", licence, "I/O 1,326 GB/s >= 600"},  // 24 ports of 50 GB/s both ways, and PCIe 5
           {"tpu-v5p", "us-2022", licence, "I/O 1,143 GB/s >= 600"},
           {"mi325x", "us-2026-01", "licence required, reviewed case by case", "TPP 20,919 < 21,000"},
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

}  // namespace
}  // namespace fabricsim
