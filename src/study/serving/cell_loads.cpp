#include "study/serving/cell_loads.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <random>

#include "core/format.hpp"
#include "core/limits.hpp"

namespace fabricsim::server {
namespace {

/// Lengths that fill their range evenly from the first on, so that a short run has the right means. The steps are those
/// of the plastic number (Roberts 2018).
class Lengths {
 public:
  Lengths(const Serving& filled, Count seed) : serving_(&filled), first_(seed % 1'000'003 * 7919) {}

  ServingRequest operator()(Count index) const {
    const auto position = static_cast<double>(first_ + index);
    const double first = std::fmod(0.5 + position * 0.7548776662466927, 1);
    const double second = std::fmod(0.5 + position * 0.5698402909980532, 1);
    if (const auto& trace = serving_->traced) {
      const Count count = serving_->requests.value_or(std::ssize(trace->requests));
      return trace->requests[static_cast<std::size_t>(first * static_cast<double>(count))];
    }
    return {.input = around(serving_->input.value(), first), .output = around(serving_->output.value(), second)};
  }

 private:
  Count around(Count mean, double share) const {
    return std::max<Count>(1,
                           std::llround(static_cast<double>(mean) * (1 + serving_->length_spread * (2 * share - 1))));
  }

  const Serving* serving_;
  Count first_;
};

Count share_of(Count total, Count cell, Count cells) { return total / cells + (cell < total % cells ? 1 : 0); }

void check_requests(Count requests, const char* key) {
  if (requests > limits::requests) {
    throw LimitError(key, fmt::format("takes {} requests to simulate, and the limit is {}; lower it",
                                      with_commas(requests), with_commas(limits::requests)));
  }
}

CellLoad steady_loop(Count users) {
  constexpr Count fewest_measured = 48;
  constexpr Count most_simulated = 400'000;
  const Count unmeasured = users * (users * 8 > most_simulated ? 1 : 2);
  const Count measured =
      users * std::max(ceil_div(fewest_measured, users), std::clamp<Count>(most_simulated / users - 2, 1, 6));
  check_requests(unmeasured + measured + users, "serving.concurrency");
  return {.users = users, .requests = limits::requests, .first_measured = unmeasured, .measured = measured};
}

}  // namespace

std::vector<DealtLoad> closed_loads(const Serving& filled, Count users, std::optional<Count> requests, int cells,
                                    Count seed) {
  std::map<std::pair<Count, Count>, int, std::greater<>> alike;
  const Count all = requests.value_or(0);
  for (int cell = 0; cell < std::min<Count>(cells, users); ++cell) {
    const Count own = share_of(users, cell, cells);
    ++alike[{own, own * (all / users) + share_of(all % users, cell, cells)}];
  }
  std::vector<DealtLoad> loads;
  for (const auto& [share, count] : alike) {
    const auto [own, sent] = share;
    check_requests(sent, "serving.requests");
    loads.push_back({requests ? CellLoad{.users = own, .requests = sent, .measured = sent} : steady_loop(own), count});
    loads.back().load.request = Lengths(filled, seed);
  }
  return loads;
}

std::vector<DealtLoad> random_loads(const Serving& filled, const ServingLoad& load, int cells, Count unmeasured,
                                    Count seed) {
  constexpr Count fewest_measured = 1000;
  const Count margin = load.requests ? 0 : unmeasured;
  std::map<Count, int, std::greater<>> alike;
  for (int cell = 0; cell < std::min<Count>(cells, load.requests.value_or(cells)); ++cell) {
    ++alike[load.requests ? share_of(*load.requests, cell, cells) : std::max(fewest_measured, 2 * margin)];
  }
  std::vector<DealtLoad> loads;
  for (const auto& [measured, count] : alike) {
    const Count sent = measured + 2 * margin;
    check_requests(sent, load.requests ? "serving.requests" : "serving.rate");
    std::mt19937_64 random(seed);
    std::gamma_distribution<double> gap(cells);
    auto arrivals = std::make_shared<std::vector<double>>(sent + 1);
    for (Count index = 1; index <= sent; ++index) {
      (*arrivals)[index] = (*arrivals)[index - 1] + gap(random);
    }
    // Every draw has the rate that was asked for.
    const Seconds unit(static_cast<double>(sent * cells) / load.rate.value() / arrivals->back());
    const auto request = [arrivals, unit, lengths = Lengths(filled, seed)](Count index) {
      ServingRequest one = lengths(index);
      one.arrival = (*arrivals)[index] * unit;
      return one;
    };
    loads.push_back({{.request = request, .requests = sent, .first_measured = margin, .measured = measured}, count});
  }
  return loads;
}

double mean_rate(const RequestTrace& trace, std::optional<Count> requests) {
  const Count last = requests.value_or(std::ssize(trace.requests)) - 1;
  const double span = trace.requests[last].arrival.value();
  return span > 0 ? static_cast<double>(last) / span : 0;
}

DealtLoad traced_load(const RequestTrace& trace, const ServingLoad& load) {
  const Count count = load.requests.value_or(std::ssize(trace.requests));
  const double stretch = load.rate ? mean_rate(trace, count) / *load.rate : 1;
  const auto request = [&trace, stretch](Count index) {
    ServingRequest one = trace.requests[index];
    one.arrival *= stretch;
    return one;
  };
  return {{.request = request, .requests = count, .measured = count}};
}

}  // namespace fabricsim::server
