#include <gmock/gmock.h>

#include "report/export/export_charts.hpp"
#include "report/sweep/sweep_charts.hpp"

namespace fabricsim {
namespace {

std::vector<std::string> cell_texts(const std::vector<chart::Cell>& row) {
  std::vector<std::string> texts(row.size());
  std::ranges::transform(row, texts.begin(), &chart::Cell::text);
  return texts;
}

TEST(SweepCharts, ACellIsTheFastestRowThatFitsAtItsTwoValues) {
  const std::vector<Axis> axes{{"a", {"1", "2", "3"}}, {"b", {"1", "2"}}, {"c", {"1", "2", "3", "4"}}};
  SweepResult sweep{{.axes = axes}};
  for (Count index = 0; index < row_count(axes); ++index) {
    const std::vector<std::string> values = values_of_row(axes, index);
    const std::string digits = join(values, "");
    sweep.rows[index] = {{"settings", {{"abc", digits}}},
                         {"step_time_s", std::stod(digits)},
                         {"fits", digits != "112" && !digits.starts_with('3')}};
  }
  const auto map = std::get<chart::HeatMap>(chart::sweep_charts(sweep).front().content);
  EXPECT_EQ(map.columns.label, "c");
  EXPECT_EQ(map.rows.label, "a");
  ASSERT_EQ(map.cells.size(), 3);
  EXPECT_THAT(cell_texts(map.cells[0]), testing::ElementsAre("111 s", "122 s", "113 s", "114 s"));
  EXPECT_THAT(cell_texts(map.cells[1]), testing::ElementsAre("211 s", "212 s", "213 s", "214 s"));
  EXPECT_THAT(cell_texts(map.cells[2]), testing::Each("no fit"));
}

/// With no cap, the best layout takes 2 s.
RestrictedJobs capped_row(std::optional<Bandwidth> cap, double own, double replanned) {
  const auto job = [](double seconds) {
    return JobResult{.step_time = Seconds(seconds), .training = StepFacts{.samples = 1}};
  };
  return {.restriction = {.caps = {.nvlink = cap}},
          .training = RestrictedTraining{
              .own = job(own), .replanned = Campaign{job(replanned)}, .slowdown = Slowdown{replanned / 2}}};
}

TEST(ExportCharts, EachLineIsSetAgainstItsOwnBaselineInTheOrderOfTheCaps) {
  const ExportStudy study{.baseline = capped_row({}, 4, 2),
                          .rows = {capped_row(Bandwidth(400), 5, 2), capped_row(Bandwidth(100), 8, 3)}};
  const auto lines = std::get<chart::Lines>(chart::export_charts(study).at(1).content).lines;
  const auto at = [](double x, double y) {
    return testing::AllOf(testing::Field(&chart::Point::x, x),
                          testing::Field(&chart::Point::y, testing::DoubleNear(y, 1e-12)));
  };
  ASSERT_EQ(lines.size(), 2);
  EXPECT_THAT(lines[0].points, testing::ElementsAre(at(100, 8.0 / 4 - 1), at(400, 5.0 / 4 - 1)));
  EXPECT_THAT(lines[1].points, testing::ElementsAre(at(100, 3.0 / 2 - 1), at(400, 0)));
}

}  // namespace
}  // namespace fabricsim
