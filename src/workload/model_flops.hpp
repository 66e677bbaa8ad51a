#pragma once

#include "workload/model.hpp"
#include "workload/training/training.hpp"

namespace fabricsim::trainer {

/// The keys that a query attends to, as a mean over the sequence. A `window` of 0 is none.
double mean_keys(const Model& model, Count sequence, Count window);

/// The matrix products that training needs for one sequence or image: forward and backward, with no recomputation,
/// no padding and no masked scores.
Flops sample_flops(const Model& model, const Training& training, Count sequence);

}  // namespace fabricsim::trainer
