#include "fit/summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "report/render/data_renderers.hpp"

namespace fabricsim::fit {
namespace {

double error_of(const Point& point) { return point.predicted ? *point.predicted / point.measured - 1 : 1; }

std::string score_line(const std::string& label, const Score& score) {
  return fmt::format("{:<40}{:>6}{:>7.1f}%{:>+7.1f}%\n", label, score.rows, 100 * score.error, 100 * score.bias);
}

}  // namespace

std::map<std::string, FigureScore> scores_of(const std::vector<Point>& points) {
  std::map<std::string, FigureScore> scores;
  for (const Point& point : points) {
    Score& score = scores[point.figure].groups[point.group];
    ++score.rows;
    score.error += std::abs(error_of(point));
    score.bias += error_of(point);
  }
  for (auto& [name, figure] : scores) {
    const auto groups = static_cast<double>(figure.groups.size());
    for (auto& [group, score] : figure.groups) {
      score.error /= score.rows;
      score.bias /= score.rows;
      figure.overall.rows += score.rows;
      figure.overall.error += score.error / groups;
      figure.overall.bias += score.bias / groups;
    }
  }
  return scores;
}

std::string scores_text(const std::vector<Point>& points) {
  std::string text = fmt::format("{:<40}{:>6}{:>8}{:>8}\n", "", "rows", "error", "bias");
  for (const auto& [name, figure] : scores_of(points)) {
    text += score_line(name, figure.overall);
    for (const auto& [group, score] : figure.groups) {
      text += score_line("  " + group, score);
    }
  }
  return text;
}

std::string folds_text(const std::vector<Point>& points, const std::vector<std::vector<std::string>>& folds) {
  std::vector<Point> means;
  for (const std::vector<std::string>& fold : folds) {
    std::vector<Point> own;
    std::ranges::copy_if(points, std::back_inserter(own),
                         [&](const Point& point) { return is_from(*point.row, fold); });
    for (const auto& [name, figure] : scores_of(own)) {
      means.push_back({.figure = name, .group = fold.front(), .measured = 1, .predicted = 1 + figure.overall.error});
    }
  }
  std::string text;
  for (const auto& [name, figure] : scores_of(means)) {
    text += fmt::format("{}: {:.1f}% over {} hold-outs\n", name, 100 * figure.overall.error, figure.groups.size());
  }
  return text;
}

std::string range_text(const std::vector<Point>& points) {
  std::vector<Point> shares;
  for (const Point& point : points) {
    if (point.spread) {
      const bool is_outside = std::abs(std::log1p(error_of(point))) > *point.spread;
      shares.push_back({.figure = "outside", .group = point.group, .measured = 1, .predicted = is_outside ? 2 : 1});
      shares.push_back(
          {.figure = "width", .group = point.group, .measured = 1, .predicted = 1 + std::tanh(*point.spread)});
    }
  }
  if (shares.empty()) {
    return "";
  }
  const std::map<std::string, FigureScore> scores = scores_of(shares);
  return fmt::format("{:.1f}% of runs lie outside a range of {:.1f}% either way\n",
                     100 * scores.at("outside").overall.error, 100 * scores.at("width").overall.error);
}

std::string constants_text(const Constants& constants, const std::vector<double>& values) {
  std::string text = fmt::format("{:>9} {:>9}  constant\n", "was", "fitted");
  for (std::size_t index = 0; index < values.size(); ++index) {
    const Constant& constant = constants.list()[index];
    const bool at_bound = values[index] <= constant.range.low || values[index] >= constant.range.high;
    text += fmt::format("{:>9} {:>9}  {}{}\n", constant.range.start, values[index], constant.name,
                        at_bound ? "  (at its bound)" : "");
  }
  return text;
}

std::string points_csv(const std::vector<Point>& points) {
  Report report;
  Json& results = report.json["results"] = Json::array();
  for (const Point& point : points) {
    Json line{{"figure", point.figure},
              {"measured", point.measured},
              {"predicted", point.predicted ? Json(*point.predicted) : Json()},
              {"error", error_of(point)}};
    for (const auto& [column, cell] : point.row->cells) {
      line[column] = cell;
    }
    results.push_back(std::move(line));
  }
  return render_csv(report);
}

}  // namespace fabricsim::fit
