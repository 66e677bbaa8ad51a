#pragma once

#include "workload/training/layout/layout.hpp"

namespace fabricsim::trainer {

/// Whether tensor, context, pipeline and data fit the model and the GPUs. If so, `filled_layout` may be called.
std::optional<InputError> degrees_problem(const Model& model, const Training& training, int gpus);

/// Whether experts, shards, stages and the batch fit the degrees.
std::optional<InputError> detail_problem(const Model& model, const Training& training, const Layout& layout);

Layout filled_layout(const Model& model, const Training& training, int gpus);

/// "the nearest layouts that work are ...", or nothing if none is near.
std::string nearest_layouts(const Model& model, const Training& training, int gpus);

/// "tensor 8 x pipeline 4 x data 16"
std::string degrees_text(const Layout& layout);

/// In rising order.
std::vector<Count> divisors_of(Count number);

}  // namespace fabricsim::trainer
