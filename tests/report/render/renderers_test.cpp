#include <gmock/gmock.h>

#include "report/render/data_renderers.hpp"
#include "report/render/text_renderer.hpp"

namespace fabricsim {
namespace {

TEST(Csv, NestedKeysBecomeColumnsAndEveryRowHasThemAll) {
  Report report;
  report.json = Json::parse(R"({"results": [{"a": 1, "b": {"c": 0.5}}, {"a": -2, "error": "no, \"x\""}]})");
  EXPECT_EQ(render_csv(report), "a,b.c,error\n1,0.5,\n-2,,\"no, \"\"x\"\"\"\n");
}

TEST(Csv, TextThatLooksLikeAFormulaStaysText) {
  for (const std::string name : {"=1+1", "+1", "-1", "@SUM(A1)"}) {
    Report report;
    report.json = {{"name", name}};
    EXPECT_EQ(render_csv(report), "name\n'" + name + "\n");
  }
}

TEST(JsonOutput, SurvivesTextThatIsNotUtf8) {
  Report report;
  report.json = {{"name", "a\xFF"}};
  EXPECT_EQ(Json::parse(render_json(report))["name"], "a\uFFFD");
}

TEST(TextOutput, AlignsNumbersRightAndWordsLeft) {
  Report report;
  report.blocks.emplace_back(Table{"Title", {"part", "time"}, {{"forward", "1 s"}, {"\u00B5", "120 ms"}}});
  EXPECT_EQ(render_text(report), "Title\n  part       time\n  forward     1 s\n  \u00B5        120 ms\n");
}

TEST(TextOutput, HasEscapeCodesOnlyWhenAskedForColour) {
  Report report;
  report.answer = "model \033[2J";
  EXPECT_EQ(render_text(report).find('\033'), std::string::npos);
  EXPECT_THAT(render_text(report, true), testing::StartsWith("\033[1mmodel"));
}

}  // namespace
}  // namespace fabricsim
