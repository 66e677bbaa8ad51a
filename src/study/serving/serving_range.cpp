#include "study/serving/serving_range.hpp"

#include <algorithm>
#include <cmath>

namespace fabricsim {

std::vector<std::string> unchecked_in(const server::Deployment& deployment) {
  const Serving& serving = deployment.job().serving;
  std::vector<std::string> unchecked;
  const auto add = [&](bool applies, const std::string& phrase) {
    if (applies && std::ranges::count(unchecked, phrase) == 0) {
      unchecked.push_back(phrase);
    }
  };
  for (const server::Pool& pool : deployment.pools()) {
    add(std::ranges::count(serving.engine.checked.gpus, pool.gpu->name) == 0, "the GPU " + pool.gpu->name);
    add(pool.times->crosses_network(), "layers that exchange over the network");
  }
  const auto is_usual = [](LayerKind kind) { return kind <= LayerKind::latent_attention || kind >= LayerKind::mlp; };
  add(!std::ranges::all_of(layers::kinds_of(deployment.job().model), is_usual), "sparse or recurrent layers");
  add(serving.prefill.has_value(), "separate prefill");
  add(serving.speculation.has_value(), "speculative decoding");
  return unchecked;
}

ServingSpreads serving_spreads(const server::Deployment& deployment, const ServingResult& result) {
  const EngineChecks& checked = deployment.job().serving.engine.checked;
  double unchecked = checked.unchecked_spread * std::sqrt(static_cast<double>(unchecked_in(deployment).size()));
  const auto doubt = [](const server::Pool& pool) { return pool.gpu->evidence.spread; };
  unchecked = std::hypot(unchecked, doubt(*std::ranges::max_element(deployment.pools(), {}, doubt)));
  const double steps = std::hypot(checked.spread, unchecked);
  // At a given rate, slower steps also make batches larger and queues longer.
  constexpr double fullest = 0.85;
  const double use = result.capacity ? std::min(fullest, result.offered_rate / result.capacity->requests_per_s) : 0;
  return {.ttft = std::hypot(checked.ttft_spread, unchecked, steps * use / (1 - use)),
          .tpot = steps * (1 + use),
          .rate = steps};
}

}  // namespace fabricsim
