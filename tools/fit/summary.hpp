#pragma once

#include "fit/cases.hpp"
#include "fit/constants.hpp"

namespace fabricsim::fit {

/// Means of predicted / measured - 1, and of its size. A refused row counts as 100% wrong.
struct Score {
  int rows = 0;
  double error = 0;
  double bias = 0;
};

struct FigureScore {
  Score overall;  ///< the mean of its groups
  std::map<std::string, Score> groups;
};

std::map<std::string, FigureScore> scores_of(const std::vector<Point>& points);

std::string scores_text(const std::vector<Point>& points);
/// Each figure's error as the mean of the folds' own, so that a publisher of several sources counts once.
std::string folds_text(const std::vector<Point>& points, const std::vector<std::vector<std::string>>& folds);
/// How many runs lie outside their stated range, and how wide it is; empty if no point has one.
std::string range_text(const std::vector<Point>& points);
std::string constants_text(const Constants& constants, const std::vector<double>& values);

/// A line for each point, with every column of its row.
std::string points_csv(const std::vector<Point>& points);

}  // namespace fabricsim::fit
