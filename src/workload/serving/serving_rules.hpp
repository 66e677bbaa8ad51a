#pragma once

#include <string>

#include "gpu/gpu.hpp"
#include "workload/serving/serving.hpp"

namespace fabricsim::server {

/// Throws an InputError, naming the key, for a job whose keys are missing or disagree on any cluster.
void check_serving(const ServingJob& job);

/// The same for one layout, whose section is `key`.
void check_parallel(const Model& model, const ServingParallel& parallel, const std::string& key);

/// Of a checked job, with the defaults that depend on its GPU. A trace's mean lengths become `input` and `output`.
Serving with_defaults(const ServingJob& job, const Gpu& gpu);

/// The lengths of a filled job's longest request.
ServingRequest longest_request(const Serving& serving);

}  // namespace fabricsim::server
