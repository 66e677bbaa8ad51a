#include "scenario/written_workload.hpp"

#include "core/error.hpp"

namespace fabricsim {

Workload workload_of(const WrittenWorkload& written) {
  if (written.model && !written.tasks.empty()) {
    throw InputError("tasks", "a job holds either a model or tasks; remove one");
  }
  if (written.trace && (written.model || !written.tasks.empty())) {
    throw InputError("chakra", "a trace stands in place of a model or tasks; remove one");
  }
  if (written.serving) {
    if (!written.model) {
      throw InputError("model", "missing, so there is nothing to serve; add a model such as llama-3-8b");
    }
    return {ServingJob{*written.model, *written.serving}, written.correction};
  }
  if (written.model) {
    return {TrainingJob{*written.model, written.training}, written.correction};
  }
  if (written.trace) {
    return {TraceReplay{written.trace}, written.correction};
  }
  if (written.tasks.empty()) {
    throw InputError("model", "missing, so there is nothing to run; add a model such as llama-3-8b, or tasks");
  }
  return {TaskList{written.tasks}, written.correction};
}

}  // namespace fabricsim
