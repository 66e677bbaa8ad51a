#include "model/layers/sublayer.hpp"

#include <fmt/core.h>

namespace fabricsim::layers {

std::optional<SplitProblem> share_problem(Count count, const char* things, const Sharding& sharding, bool by_context) {
  if (count % sharding.tensor != 0) {
    return SplitProblem{"tensor", fmt::format("{} does not divide the {} {}", sharding.tensor, count, things)};
  }
  if (by_context && count / sharding.tensor % sharding.context != 0) {
    return SplitProblem{"context", fmt::format("tensor {} x context {} does not divide the {} {}", sharding.tensor,
                                               sharding.context, count, things)};
  }
  return {};
}

}  // namespace fabricsim::layers
