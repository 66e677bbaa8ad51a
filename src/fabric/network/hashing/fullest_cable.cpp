#include "fabric/network/hashing/fullest_cable.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace fabricsim {
namespace {

/// The logarithm of the chance that no cable gets more than `first` flows, than `first` + 1, and so on up to certainty.
struct Ladder {
  double first = 0;
  std::vector<double> log_chances;
};

/// Up to the first's degree.
std::vector<double> polynomial_product(const std::vector<double>& left, const std::vector<double>& right) {
  std::vector<double> product(left.size());
  for (std::size_t low = 0; low < left.size(); ++low) {
    for (std::size_t high = 0; low + high < left.size(); ++high) {
      product[low + high] += left[low] * right[high];
    }
  }
  return product;
}

/// Exactly: of n flows on c cables, none gets more than k with the chance n! [x^n] (sum over j <= k of (x/c)^j / j!)^c.
Ladder multinomial_ladder(const Throw& one) {
  Ladder ladder{static_cast<double>(ceil_div(one.flows, one.cables))};
  for (Count most = ceil_div(one.flows, one.cables); most < one.flows; ++most) {
    std::vector<double> power(one.flows + 1);
    std::vector<double> ways(one.flows + 1);
    power[0] = ways[0] = 1;
    for (Count flows = 1; flows <= most; ++flows) {
      power[flows] = power[flows - 1] / static_cast<double>(flows * one.cables);
    }
    for (Count rest = one.cables; rest > 0; rest /= 2) {
      ways = rest % 2 == 1 ? polynomial_product(ways, power) : ways;
      power = polynomial_product(power, power);
    }
    const double chance = ways.back() * std::tgamma(static_cast<double>(one.flows) + 1);
    if (chance > 1 - 1e-10) {
      break;
    }
    ladder.log_chances.push_back(std::log(std::max(chance, 1e-300)));
  }
  return ladder;
}

/// Each cable's load is binomial, and the cables are taken as independent, as they nearly are among many flows.
Ladder binomial_ladder(const Throw& one) {
  const auto flows = static_cast<double>(one.flows);
  const auto cables = static_cast<double>(one.cables);
  const double mean = flows * one.chance;
  const double deviation = std::sqrt(mean * (1 - one.chance));
  if (constexpr double countless = 1e5; mean > countless) {
    return {mean + deviation * std::sqrt(2 * std::log(cables))};
  }
  const double lowest = std::floor(std::max(0.0, mean - 8 * deviation));
  const double highest = std::min(flows, mean + 10 * deviation + 20);
  std::vector<double> odds{1};
  for (int index = 0; lowest + index + 1 <= highest; ++index) {
    const double count = lowest + index;
    odds.push_back(odds.back() * (flows - count) / (count + 1) * one.chance / (1 - one.chance));
  }
  const double total = std::reduce(odds.begin(), odds.end());
  // Where every flow lands on one of these cables, the fullest has at least its share.
  Ladder ladder{one.chance * cables > 1 - 1e-6 ? std::ceil(mean * (1 - 1e-6)) : lowest};
  double beyond = 0;
  for (auto index = std::ssize(odds) - 1; lowest + static_cast<double>(index) > ladder.first; --index) {
    beyond += odds[index] / total;
    ladder.log_chances.push_back(cables * std::log1p(-std::min(beyond, 1 - 1e-15)));
  }
  std::ranges::reverse(ladder.log_chances);
  return ladder;
}

Ladder ladder_of(const Throw& one) {
  constexpr Count few_flows = 64;
  if (one.chance > 1 - 1e-6) {
    return {static_cast<double>(one.flows) * one.chance};
  }
  const bool all_land = std::abs(one.chance * static_cast<double>(one.cables) - 1) < 1e-6;
  return all_land && one.flows <= few_flows ? multinomial_ladder(one) : binomial_ladder(one);
}

}  // namespace

FullestCable::FullestCable(const std::map<Throw, Count>& throws) {
  double least = 0;
  std::vector<std::pair<double, double>> rungs;  // a load, and the change in the logarithm just below it
  for (const auto& [one, times] : throws) {
    const Ladder ladder = ladder_of(one);
    least = std::max(least, ladder.first * one.step);
    for (std::size_t index = 0; index < ladder.log_chances.size(); ++index) {
      const double above = index + 1 < ladder.log_chances.size() ? ladder.log_chances[index + 1] : 0;
      rungs.emplace_back((ladder.first + static_cast<double>(index + 1)) * one.step,
                         (ladder.log_chances[index] - above) * static_cast<double>(times));
    }
  }
  std::ranges::sort(rungs, std::greater<>());
  double log_chance = 0;
  for (auto rung = rungs.begin(); rung != rungs.end() && rung->first > least; ++rung) {
    steps_.push_back({rung->first, std::exp(log_chance)});
    log_chance += rung->second;
  }
  steps_.push_back({least, std::exp(log_chance)});
  std::ranges::reverse(steps_);
}

double FullestCable::mean() const {
  double sum = 0;
  double below = 0;
  for (const Step& step : steps_) {
    sum += step.load * (step.at_most - below);
    below = step.at_most;
  }
  return sum;
}

double FullestCable::quantile(double share) const {
  return std::ranges::lower_bound(steps_, std::min(share, 1.0), {}, &Step::at_most)->load;
}

}  // namespace fabricsim
