#pragma once

#include <memory>
#include <optional>

#include "workload/hardware.hpp"
#include "workload/training/layout/layout.hpp"

// Which GPU takes which place. Places always count tensor, context, data, pipeline, whatever the order of the ranks.
namespace fabricsim::trainer {

/// The sites that each train a copy of their own between two syncs; 1 where all train as one.
int training_sites(const Hardware& hardware, const Training& training);

/// As `layout_problem`, and also whether each site can hold its own copies.
std::optional<InputError> placing_problem(const Hardware& hardware, const Model& model, const Training& training);

/// As `layout_of`, and throws for a `placing_problem`.
Layout layout_on(const Hardware& hardware, const Model& model, const Training& training);

/// How many GPUs in a row hold whole groups of the first `places` places of a stage.
int extent_of(const Layout& layout, int places);

/// The job's GPUs in the order of the layout's places; null where they have it already.
///
/// Unless the nodes were listed, each NVLink domain first gives as many whole groups as it holds, and what is left of
/// the domains follows. A job that needs several sites takes as much of each, if its outermost degree allows.
std::shared_ptr<const Hardware> arranged_for(const Hardware& hardware, const Layout& layout, int sites);

}  // namespace fabricsim::trainer
