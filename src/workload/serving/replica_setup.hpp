#pragma once

#include "gpu/gpu.hpp"
#include "model/layer_setup.hpp"
#include "workload/serving/serving.hpp"

namespace fabricsim::server {

/// What a replica does of a request.
enum class Role { both, prefill, decode };
constexpr auto names_of(Role /*tag*/) { return std::array{"both", "prefill", "decode"}; }

/// One replica's layout, with every choice made. The job must be filled, and outlive it.
struct ReplicaSetup {
  const Model& model;
  const Serving& serving;
  Role role = Role::both;
  ServingParallel parallel;
  Count max_batch_tokens = 1;
  layers::Sharding sharding;
  Recipe recipe;
  StoredWeights dense;
  Bytes cached_size;  ///< of an element

  int drafts() const { return serving.speculation && role != Role::prefill ? serving.speculation->drafts : 0; }
  layers::LayerSetup layers_for(const layers::Sequences& group) const { return {model, sharding, {{group}}, recipe}; }
};

ReplicaSetup replica_setup(const ServingJob& filled, Role role, const Gpu& gpu);

/// A GPU without tensor cores for a format unpacks its weights inside each GEMM.
StoredWeights stored_weights(WeightFormat format, const Gpu& gpu, Precision wide);

Bytes element_size(CacheFormat format);

}  // namespace fabricsim::server
