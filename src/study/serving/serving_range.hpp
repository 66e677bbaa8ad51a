#pragma once

#include "study/serving/serving_result.hpp"
#include "workload/serving/deployment.hpp"

// How sure an answer about a serving job is. docs/serving.md says where the widths come from.
namespace fabricsim {

/// What the job has that none of the runs which the engines were fitted to has, each as a phrase.
std::vector<std::string> unchecked_in(const server::Deployment& deployment);

/// They grow with each of those things, and as arrivals come close to what the cluster carries.
ServingSpreads serving_spreads(const server::Deployment& deployment, const ServingResult& result);

}  // namespace fabricsim
