#pragma once

#include <memory>

#include "study/serving/server.hpp"

namespace fabricsim {

/// Of random arrivals, in every answer that a user gets.
inline constexpr int arrival_draws = 4;

/// A serving job's result under one load, with what a report needs to explain it.
struct ServedJob {
  std::shared_ptr<const Fabric> fabric;
  std::shared_ptr<const ModelServer> server;
  ServingResult result;

  /// With its defaults.
  const Serving& serving() const { return server->deployment().job().serving; }
  double output() const { return result.output_tokens_per_s; }
  /// Of the cluster, but for those that have failed.
  int working_gpus() const { return fabric->rank_count() - server->deployment().failed_gpus(); }
  /// Output tokens/s for each of those, so that idle ones count.
  double output_per_gpu() const { return output() / working_gpus(); }
};

/// The scenario's own layout under its own load.
ServedJob serve(const Scenario& scenario, const Progress& progress = {});

/// The largest share of a limit that the result takes; 0 without limits.
double strain_of(const ServingResult& result, const ServingLimits& limits);

/// The share by which one of two jobs may lead in output, and the two still be too close to call.
double margin_between(const ServedJob& one, const ServedJob& other);

}  // namespace fabricsim
