#include "study/cost/run_cost.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "support/scenarios.hpp"

namespace fabricsim {
namespace {

constexpr Count llama_405b_parameters = 405'000'000'000;

TEST(Goodput, IsNearWhatLlama3Published) {
  // arXiv 2407.21783: one interruption in 3.1 hours on 16,384 H100s, and "higher than 90%" of the time effective.
  const Goodput goodput = goodput_of({}, {}, 16'384, llama_405b_parameters);
  EXPECT_NEAR(goodput.between_failures / hour, 3.1, 0.05);
  EXPECT_NEAR(goodput.useful, 0.91, 0.01);
  EXPECT_NEAR(goodput.useful + goodput.checkpointing + goodput.redone + goodput.restarting, 1, 1e-12);
}

TEST(Goodput, TheIntervalIsYoungsWhereCheckpointsAreShort) {
  const Goodput goodput = goodput_of({.gpu_mtbf = Seconds(1e8)}, {.time = Seconds(2)}, 1, 1);
  EXPECT_NEAR(goodput.checkpoint_interval.value(), std::sqrt(2 * 2 * 1e8), 2);
}

TEST(Goodput, NoOtherIntervalIsBetter) {
  const Goodput best = goodput_of({}, {.time = Seconds(900)}, 16'384, 1);
  for (const double factor : {0.5, 0.98, 1.02, 2.0}) {
    EXPECT_LT(goodput_of({}, {.time = Seconds(900), .interval = factor * best.checkpoint_interval}, 16'384, 1).useful,
              best.useful);
  }
}

TEST(Goodput, EqualsARunPlayedOutWithRandomFailures) {
  constexpr double mean = 3600;
  constexpr double restart = 600;
  constexpr double pause = 120;
  constexpr double interval = 900;
  std::mt19937_64 random(1);
  std::exponential_distribution<double> until_failure(1 / mean);
  double total = 0;
  double saved = 0;
  for (int failure = 0; failure < 200'000; ++failure) {
    const double life = until_failure(random);
    total += life;
    saved += interval * std::floor(std::max(0.0, life - restart) / (interval + pause));
  }
  EXPECT_NEAR(
      goodput_of({Seconds(mean), Seconds(restart)}, {.time = Seconds(pause), .interval = Seconds(interval)}, 1, 1)
          .useful,
      saved / total, 0.003);
}

TEST(Goodput, StaysFiniteWhereARunCannotAdvance) {
  const Goodput goodput = goodput_of({.gpu_mtbf = hour}, {.time = day}, 2'000'000, 1);
  EXPECT_GT(goodput.useful, 0);
  EXPECT_LT(goodput.useful, 1e-6);
  EXPECT_NEAR(goodput.checkpointing + goodput.redone + goodput.restarting, 1, 1e-6);
}

Campaign priced_campaign(const std::vector<std::string>& settings) {
  const Scenario scenario =
      scenario_from("{cluster: {node: dgx-h100, nodes: 4}, model: gpt2, training: {tokens: 1T}}", settings);
  return campaign_of(Fabric(scenario.cluster), simulate(scenario).jobs.front(), scenario.operations);
}

TEST(RunCost, WithNoPriceHasGpuHoursAlone) {
  const Campaign campaign = priced_campaign({});
  EXPECT_FALSE(campaign.run->usd);
  EXPECT_DOUBLE_EQ(campaign.run->gpu_hours, 32 * (campaign.run->time / hour));
  EXPECT_DOUBLE_EQ((campaign.goodput.useful * campaign.run->time).value(),
                   time_to_train(*campaign.job.training, campaign.job.step_time)->value());
}

TEST(RunCost, RentIsPaidOnIdleGpusToo) {
  const Campaign campaign = priced_campaign({"prices.gpu_hour=3", "training.parallel.data=16"});
  EXPECT_DOUBLE_EQ(campaign.run->usd.value(), 3 * 32 * (campaign.run->time / hour));
}

TEST(RunCost, APurchaseCostsItsShareOfTheLifetimeAndItsElectricity) {
  const Campaign campaign =
      priced_campaign({"prices={node: 300000, switch: 20000, cable: 500, kwh: 0.1, lifetime: 1000 d}",
                       "power={node: 10 kW, load: 0.8, switch: 1 kW, pue: 1.5}"});
  const auto switches = static_cast<double>(campaign.upkeep.inventory.switches());
  const double purchase =
      4 * 300'000 + 20'000 * switches + 500 * static_cast<double>(campaign.upkeep.inventory.cables());
  const double kwh = 1.5 * (4 * 8 + switches) * (campaign.run->time / hour);
  EXPECT_GT(switches, 0);
  EXPECT_DOUBLE_EQ(campaign.upkeep.peak_power.value(), 1500 * (4 * 10 + switches));
  EXPECT_NEAR(campaign.run->energy.value() / 3.6e6 / kwh, 1, 1e-12);
  EXPECT_NEAR(campaign.run->usd.value(), purchase * (campaign.run->time / day) / 1000 + 0.1 * kwh, 1e-6);
}

TEST(RunCost, ADgxH100IsRatedAsItsDatasheetSays) {
  EXPECT_NEAR(priced_campaign({"power={switch: 0 W, pue: 1}"}).upkeep.peak_power.value() / 4, 10'200, 20);
}

}  // namespace
}  // namespace fabricsim
