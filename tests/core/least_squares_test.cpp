#include "core/least_squares.hpp"

#include <gmock/gmock.h>

#include <cmath>

namespace fabricsim {
namespace {

/// Times of latency + size / rate, with a latency of 5 and a rate of 40. The third parameter changes nothing.
LeastSquaresProblem latency_and_rate_problem(double outlier = 1) {
  LeastSquaresProblem problem{.parameters = {{1, 0, 20}, {10, 1, 1000}, {0.3, 0.1, 1}},
                              .weights = std::vector(16, 1.0)};
  problem.evaluate = [outlier](const std::vector<double>& values, std::optional<std::size_t>,
                               std::vector<double>& residuals) {
    for (std::size_t row = 0; row < residuals.size(); ++row) {
      const double size = std::exp2(static_cast<double>(row));
      const double measured = (5 + size / 40) * (row == 12 ? outlier : 1);
      residuals[row] = std::log((values[0] + size / values[1]) / measured);
    }
  };
  return problem;
}

TEST(LeastSquares, RecoversWhatMadeTheDataAndLeavesTheRest) {
  const LeastSquaresResult result = least_squares(latency_and_rate_problem());
  EXPECT_NEAR(result.values[0], 5, 0.01);
  EXPECT_NEAR(result.values[1], 40, 0.05);
  EXPECT_EQ(result.values[2], 0.3);
  EXPECT_LT(result.loss, result.initial_loss / 100);
}

TEST(LeastSquares, AnOutlierBarelyMovesTheFit) {
  // A plain sum of squares would lose about a quarter of the rate to this row.
  EXPECT_NEAR(least_squares(latency_and_rate_problem(10)).values[1], 40, 0.5);
}

TEST(LeastSquares, StopsAtABound) {
  LeastSquaresProblem problem = latency_and_rate_problem();
  problem.parameters[1].high = 30;
  const LeastSquaresResult result = least_squares(problem);
  EXPECT_DOUBLE_EQ(result.values[1], 30);
  EXPECT_NEAR(result.values[0], 5, 0.3);
}

TEST(LeastSquares, RefusesAStartOutsideItsBounds) {
  LeastSquaresProblem problem = latency_and_rate_problem();
  problem.parameters[0].start = 21;
  EXPECT_THROW(least_squares(problem), std::invalid_argument);
}

}  // namespace
}  // namespace fabricsim
