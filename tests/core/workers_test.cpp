#include "core/workers.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <string>
#include <vector>

#include "support/scenarios.hpp"

namespace fabricsim {
namespace {

TEST(Workers, RunEachIndexOnceAndThrowTheFirstError) {
  std::vector<std::atomic<int>> runs(1000);
  Workers(4).for_each(runs.size(), [&](std::size_t index, int /*thread*/) { ++runs[index]; });
  EXPECT_TRUE(std::all_of(runs.begin(), runs.end(), [](const std::atomic<int>& count) { return count == 1; }));
  const auto fail_from_7 = [](std::size_t index, int /*thread*/) {
    if (index >= 7) {
      throw InputError(std::to_string(index));
    }
  };
  EXPECT_EQ(input_error_of([&] { Workers(4).for_each(1000, fail_from_7); }), "7");
}

TEST(Workers, APieceReportsItsShareOfTheWhole) {
  double heard = 0;
  Workers(1, Progress([&](double share) { heard = share; })).piece(1, 4).part(0.5, 1).report(0.5);
  EXPECT_DOUBLE_EQ(heard, 0.25 + 0.25 * 0.75);
}

TEST(Workers, StartNothingOnceAStopIsAskedFor) {
  std::stop_source source;
  const Workers workers = Workers(1, Progress({}, source.get_token())).piece(0, 2);
  std::size_t runs = 0;
  const auto stop_at_3 = [&](std::size_t index, int /*thread*/) {
    ++runs;
    if (index == 3) {
      source.request_stop();
    }
  };
  EXPECT_THROW(workers.for_each(1000, stop_at_3), Cancelled);
  EXPECT_EQ(runs, 4);
  EXPECT_THROW(workers.progress().unheard().check(), Cancelled);
}

}  // namespace
}  // namespace fabricsim
