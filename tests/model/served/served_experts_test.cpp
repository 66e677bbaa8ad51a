#include "model/served/served_experts.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

namespace fabricsim::layers {
namespace {

const Model routed_model{.experts = 64, .experts_per_token = 4};

TEST(ServedExperts, EvenRoutingTouchesAsManyAsTheClosedFormSays) {
  for (const double tokens : {1.0, 5.0, 40.0, 1000.0}) {
    EXPECT_NEAR(fullest_expert_load(routed_model, 1, tokens, {}).touched, 64 * (1 - std::pow(1 - 4.0 / 64, tokens)),
                1e-9);
  }
  EXPECT_NEAR(fullest_expert_load(routed_model, 1, 1, {.skew = 0.8}).touched, 4, 1e-9);
  EXPECT_LT(fullest_expert_load(routed_model, 1, 40, {.skew = 0.8}).touched,
            0.9 * fullest_expert_load(routed_model, 1, 40, {}).touched);
}

TEST(ServedExperts, TheFullestGroupGetsWhatRandomRoutingGivesIt) {
  std::mt19937 random(1);
  constexpr int batches = 200;
  for (const int groups : {2, 8, 32}) {
    double fullest = 0;
    for (int batch = 0; batch < batches; ++batch) {
      std::vector<int> loads(groups);
      for (int assignment = 0; assignment < 4 * 64; ++assignment) {
        ++loads[random() % groups];
      }
      fullest += std::ranges::max(loads);
    }
    EXPECT_NEAR(fullest_expert_load(routed_model, groups, 64, {}).assignments / (fullest / batches), 1, 0.06) << groups;
  }
}

}  // namespace
}  // namespace fabricsim::layers
