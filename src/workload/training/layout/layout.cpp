#include "workload/training/layout/layout.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/format.hpp"
#include "model/architecture.hpp"
#include "workload/training/layout/layout_rules.hpp"

namespace fabricsim {
namespace trainer {
namespace {

constexpr Count default_micro_batches_per_stage = 4;

Count default_micro_batch(const Model& model, const Training& training, int data) {
  Count size = architecture_of(model).default_micro_batch;
  while (size > 1 && training.global_batch && *training.global_batch % (size * data) != 0) {
    --size;
  }
  return size;
}

void fill_schedule(const Training& training, Layout& layout) {
  if (layout.pipeline == 1) {
    return;
  }
  const Schedule schedule = training.schedule.value_or(Schedule::one_f_one_b);
  layout.virtual_stages = training.virtual_stages.value_or(rule_of(schedule).default_virtual_stages);
  layout.schedule = named_for(schedule, layout.virtual_stages);
}

}  // namespace

Layout filled_layout(const Model& model, const Training& training, int gpus) {
  const Parallel& parallel = training.parallel;
  const FrameworkDefaults& defaults = training.framework.defaults;
  Layout layout{.tensor = parallel.tensor, .context = parallel.context, .pipeline = parallel.pipeline};
  layout.data = parallel.data.value_or(gpus / (layout.tensor * layout.context * layout.pipeline));
  layout.expert = parallel.expert;
  layout.expert_tensor = parallel.expert_tensor.value_or(layout.tensor);
  layout.shard = parallel.shard.value_or(layout.replicas());
  layout.order = parallel.order ? parse_order(*parallel.order).value() : pipeline_outermost;
  fill_schedule(training, layout);
  layout.sequence_parallel = layout.tensor > 1 && training.sequence_parallel.value_or(defaults.sequence_parallel);
  layout.zero = training.zero.value_or(training.offload == Offload::weights ? 3 : defaults.zero);
  layout.sequence = training.sequence.value_or(architecture_of(model).default_sequence(model));
  layout.micro_batch = training.micro_batch ? *training.micro_batch : default_micro_batch(model, training, layout.data);
  const Count micro_batches = layout.pipeline > 1 ? default_micro_batches_per_stage * layout.pipeline : 1;
  layout.global_batch = training.global_batch.value_or(micro_batches * layout.micro_batch * layout.data);
  return layout;
}

std::string degrees_text(const Layout& layout) {
  std::string text;
  for (const auto& [name, size] :
       {std::pair{"tensor", layout.tensor}, {"context", layout.context}, {"pipeline", layout.pipeline}}) {
    if (size > 1) {
      text += fmt::format("{} {} x ", name, size);
    }
  }
  return text + fmt::format("data {}", layout.data);
}

std::vector<Count> divisors_of(Count number) {
  std::vector<Count> divisors;
  for (Count small = 1; small * small <= number; ++small) {
    if (number % small == 0) {
      divisors.push_back(small);
      if (small * small < number) {
        divisors.push_back(number / small);
      }
    }
  }
  std::sort(divisors.begin(), divisors.end());
  return divisors;
}

}  // namespace trainer

bool Layout::has_usual_order() const {
  Degree inner = Degree::tensor;
  for (const Degree degree : order) {
    if (size_of(degree) > 1 && std::exchange(inner, degree) > degree) {
      return false;
    }
  }
  return true;
}

std::optional<InputError> layout_problem(const Model& model, const Training& training, int gpus) {
  if (auto problem = trainer::degrees_problem(model, training, gpus)) {
    return problem;
  }
  return trainer::detail_problem(model, training, trainer::filled_layout(model, training, gpus));
}

Layout layout_of(const Model& model, const Training& training, int gpus) {
  if (const auto problem = layout_problem(model, training, gpus)) {
    const std::string nearest = trainer::nearest_layouts(model, training, gpus);
    throw InputError(problem->key(), problem->problem() + (nearest.empty() ? "" : "; " + nearest));
  }
  return trainer::filled_layout(model, training, gpus);
}

std::string describe(const Layout& layout) {
  std::string text = trainer::degrees_text(layout);
  if (!layout.has_usual_order()) {
    text += " in the order " + order_text(layout.order);
  }
  if (layout.expert > 1) {
    text += fmt::format(", expert {}", layout.expert);
  }
  text += fmt::format(", {} micro-batch{} of {}", with_commas(layout.micro_batches()),
                      layout.micro_batches() == 1 ? "" : "es", layout.micro_batch);
  if (!is_default_order(layout.schedule)) {
    text += fmt::format(", {}", name_of(layout.schedule));
  }
  if (layout.virtual_stages > 1) {
    text += fmt::format(", {} virtual stages", layout.virtual_stages);
  }
  if (layout.zero > 0) {
    text += fmt::format(", ZeRO {}", layout.zero);
    text += layout.shard < layout.replicas() ? fmt::format(" in groups of {}", layout.shard) : "";
  }
  return text;
}

}  // namespace fabricsim
