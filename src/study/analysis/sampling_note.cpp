#include "study/analysis/sampling_note.hpp"

#include <fmt/core.h>

#include "core/format.hpp"

namespace fabricsim {

std::string sampling_note(const Sampling& sampling, Seconds step_time) {
  const std::string sample = fmt::format("The {} differ too much to fold, so {} of them ran",
                                         counted(sampling.all_replicas, "replica"), with_commas(sampling.replicas));
  if (sampling.is_bracketed()) {
    return fmt::format("{} and the rest were bracketed: running all would move the time by less than {}.", sample,
                       percent(Sampling::tolerance));
  }
  return fmt::format("{}, and the time is an estimate: running all would most likely give between {} and {}.", sample,
                     human(sampling.low * step_time), human(sampling.high * step_time));
}

}  // namespace fabricsim
