#include "collective/long_links.hpp"

#include <algorithm>

#include "collective/stage.hpp"

namespace fabricsim {
namespace {

struct Crossings {
  int in_a_row = 1;    ///< on the longest chain of steps
  double senders = 1;  ///< GPUs that feed the long links
};

Crossings crossings_of(Algorithm algorithm, Operation operation, const Profile& group, double long_load) {
  const int passes = operation == Operation::all_reduce ? 2 : 1;
  const int sites = group.sites.count;
  const double gateways = std::max(1, group.gateways) * sites;
  switch (algorithm) {
    case Algorithm::cross_site:
      return {passes, 1.0 * group.sites.fewest_ranks * sites};
    case Algorithm::ring:
    case Algorithm::hierarchical:
      return {passes * sites, gateways};
    case Algorithm::tree:
    case Algorithm::nvls_tree:
    case Algorithm::pat:
      return {passes * doublings_to(sites), gateways};
    default:
      // In an exchange between pairs, each byte on a long link has a sender of its own.
      return {1, std::min<double>(group.ranks, std::max(1.0, long_load))};
  }
}

}  // namespace

void add_distance(Traffic& traffic, const Profile& group, const Collective& collective,
                  const std::function<double(Pattern)>& long_load) {
  const Sites& sites = *group.sites.described;
  for (Phase& phase : traffic.phases) {
    if (const double load = long_load(phase.pattern); load > 0 && sites.latency > Seconds()) {
      const Crossings crossings = crossings_of(traffic.algorithm, collective.operation, group, load);
      const bool is_exchange = collective.operation == Operation::all_to_all;
      const Bandwidth limit =
          (is_exchange ? group.ranks : crossings.senders) * sites.in_flight / (2 * sites.latency) / load;
      phase.latency += crossings.in_a_row * sites.latency;
      phase.rate_limit = std::min(limit, phase.rate_limit.value_or(limit));
    }
    phase.latency *= collective.latency_share;
  }
}

}  // namespace fabricsim
