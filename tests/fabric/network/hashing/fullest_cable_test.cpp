#include "fabric/network/hashing/fullest_cable.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace fabricsim {
namespace {

FullestCable thrown(Count flows, Count cables, Count times = 1) {
  return FullestCable({{{flows, 1 / static_cast<double>(cables), cables, 1}, times}});
}

TEST(FullestCable, OfAFewFlowsIsExact) {
  EXPECT_DOUBLE_EQ(thrown(1, 16).mean(), 1);
  EXPECT_DOUBLE_EQ(thrown(64, 1).mean(), 64);
  EXPECT_NEAR(thrown(2, 16).mean(), 1 + 1.0 / 16, 1e-12);
  // Of the 27 ways for three flows to take three cables, 6 part them all and 3 put them on one.
  EXPECT_NEAR(thrown(3, 3).mean(), (6 * 1 + 18 * 2 + 3 * 3) / 27.0, 1e-12);
  EXPECT_NEAR(thrown(2, 2, 3).mean(), 2 - 1.0 / 8, 1e-12);
  // The birthday problem: 23 people share a day more often than not, and 22 do not.
  EXPECT_EQ(thrown(23, 365).quantile(0.5), 2);
  EXPECT_EQ(thrown(22, 365).quantile(0.5), 1);
}

TEST(FullestCable, OfManyFlowsIsWhatThrowingThemGives) {
  std::mt19937 random(1);
  for (const auto& [flows, cables, times] : {std::array{16, 4, 8}, {65, 32, 1}, {256, 32, 4}, {1000, 16, 1}}) {
    constexpr int draws = 300;
    double sum = 0;
    for (int draw = 0; draw < draws; ++draw) {
      std::vector<int> loads(static_cast<std::size_t>(cables) * times);
      for (int flow = 0; flow < flows * times; ++flow) {
        ++loads[static_cast<std::size_t>(flow / flows) * cables + random() % cables];
      }
      sum += std::ranges::max(loads);
    }
    EXPECT_NEAR(thrown(flows, cables, times).mean(), sum / draws, 0.025 * sum / draws) << flows << " on " << cables;
  }
  // Meta saw the busiest of 16 links carry over 1.2 times the mean of 1,000 flows (SIGCOMM 2024).
  EXPECT_NEAR(thrown(1000, 16).mean() / 62.5, 1.23, 0.01);
  EXPECT_NEAR(thrown(100'000'000'000, 32).mean() / (1e11 / 32), 1, 1e-4);
}

TEST(FullestCable, TakesTheWorstOfUnlikeThrows) {
  // A sure load of 1.5, and two flows that meet half of the time.
  const FullestCable fullest({{{1, 1, 1, 1.5}, 1}, {{2, 0.5, 2, 1}, 1}});
  EXPECT_NEAR(fullest.mean(), 1.75, 1e-12);
  EXPECT_EQ(fullest.quantile(0), 1.5);
  EXPECT_EQ(fullest.quantile(1), 2);
}

}  // namespace
}  // namespace fabricsim
