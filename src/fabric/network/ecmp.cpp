#include "fabric/network/ecmp.hpp"

#include <algorithm>
#include <cmath>

namespace fabricsim {

double ecmp_efficiency(double flows, int links) {
  if (links <= 1) {
    return 1;
  }
  // Each link's load is binomial, and the links are taken as independent: E[max] = sum over k of 1 - P(load <=
  // k)^links. Terms further than `reach` from the mean are 1 below it and 0 above.
  const double chance = 1.0 / links;
  const double mean = flows * chance;
  const double reach = 8 * std::sqrt(mean) + 16;
  const auto first = static_cast<long>(std::max(0.0, mean - reach));
  const auto end = static_cast<long>(std::min(flows, mean + reach));
  auto fullest = static_cast<double>(first);
  double at_most = 0;
  for (long count = first; count < end; ++count) {
    const auto load = static_cast<double>(count);
    int sign = 0;
    const double log_ways = lgamma_r(flows + 1, &sign) - lgamma_r(load + 1, &sign) - lgamma_r(flows - load + 1, &sign);
    at_most += std::exp(log_ways + load * std::log(chance) + (flows - load) * std::log1p(-chance));
    fullest += 1 - std::pow(std::min(at_most, 1.0), links);
  }
  return std::min(1.0, mean / std::max(fullest, 1.0));
}

}  // namespace fabricsim
