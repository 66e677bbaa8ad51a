#include <fmt/core.h>

#include <cmath>

#include "workload/training/layout/layout_rules.hpp"

namespace fabricsim::trainer {
namespace {

constexpr std::size_t layouts_to_suggest = 3;
constexpr std::size_t neighbours_to_try = 6;

double factor_distance(Count a, Count b) {
  return std::abs(std::log2(static_cast<double>(a) / static_cast<double>(b)));
}

/// The few divisors of `number` that are nearest to `wanted`.
std::vector<int> divisors_near(Count number, int wanted) {
  std::vector<Count> divisors = divisors_of(number);
  std::stable_sort(divisors.begin(), divisors.end(),
                   [wanted](Count a, Count b) { return factor_distance(a, wanted) < factor_distance(b, wanted); });
  divisors.resize(std::min(divisors.size(), neighbours_to_try));
  return {divisors.begin(), divisors.end()};
}

std::vector<Parallel> neighbours_of(const Model& model, const Parallel& given, int gpus) {
  std::vector<Parallel> neighbours;
  for (const int tensor : divisors_near(gpus, given.tensor)) {
    for (const int pipeline : divisors_near(gpus / tensor, given.pipeline)) {
      for (const int context : divisors_near(given.context > 1 ? gpus / tensor / pipeline : 1, given.context)) {
        for (const int expert :
             divisors_near(given.expert > 1 && model.experts > 0 ? model.experts : 1, given.expert)) {
          neighbours.push_back(
              {tensor, pipeline, context, expert, std::nullopt, given.expert_tensor, given.shard, given.order});
        }
      }
    }
  }
  return neighbours;
}

}  // namespace

std::string nearest_layouts(const Model& model, const Training& training, int gpus) {
  const Parallel& given = training.parallel;
  std::vector<std::pair<double, std::string>> found;
  Training candidate = training;
  for (const Parallel& parallel : neighbours_of(model, given, gpus)) {
    candidate.parallel = parallel;
    if (layout_problem(model, candidate, gpus)) {
      continue;
    }
    const double distance =
        factor_distance(parallel.tensor, given.tensor) + factor_distance(parallel.pipeline, given.pipeline) +
        factor_distance(parallel.context, given.context) + factor_distance(parallel.expert, given.expert);
    const std::string experts = given.expert > 1 ? fmt::format(" with expert {}", parallel.expert) : "";
    found.emplace_back(distance, degrees_text(filled_layout(model, candidate, gpus)) + experts);
  }
  std::sort(found.begin(), found.end());
  std::vector<std::string> texts;
  for (std::size_t index = 0; index < std::min(found.size(), layouts_to_suggest); ++index) {
    texts.push_back(found[index].second);
  }
  if (texts.empty()) {
    return "";
  }
  return (texts.size() == 1 ? "the nearest layout that works is " : "the nearest layouts that work are ") +
         join(texts, ", or ");
}

}  // namespace fabricsim::trainer
