#pragma once

#include <random>
#include <string>

namespace fabricsim {

/// A small training job of any layout on 6 to 14 nodes of any topology and placement, perhaps in two sites, as YAML.
std::string random_small_job(std::mt19937& random);

/// A few slow GPUs, NICs or NVLinks among the first `gpus`, as a value of `cluster.degraded`.
std::string random_slow_parts(std::mt19937& random, int gpus);

/// `count` distinct parts of one kind, such as `gpu`, of `all`, each at its own speed from 0.7 to 1.
std::string slow_parts(std::mt19937& random, const std::string& kind, int count, int all);

}  // namespace fabricsim
