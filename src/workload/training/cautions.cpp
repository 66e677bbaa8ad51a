#include "workload/training/cautions.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/format.hpp"

namespace fabricsim::trainer {
namespace {

using Findings = std::initializer_list<std::pair<bool, std::string>>;

template <class T>
bool lists(const std::vector<T>& values, const T& value) {
  return std::find(values.begin(), values.end(), value) != values.end();
}

std::vector<std::string> those_found(Findings findings) {
  std::vector<std::string> found;
  for (const auto& [applies, text] : findings) {
    if (applies) {
      found.push_back(text);
    }
  }
  return found;
}

std::vector<std::string> unsupported_features(const Setup& setup) {
  const Layout& layout = setup.layout;
  const FrameworkSupport& supports = setup.framework.supports;
  return those_found({
      {layout.tensor > 1 && !supports.tensor, "tensor parallelism"},
      {layout.sequence_parallel && !supports.sequence_parallel, "sequence parallelism"},
      {layout.context > 1 && !supports.context, "context parallelism"},
      {layout.expert > 1 && !supports.expert, "expert parallelism"},
      {layout.shard < layout.replicas() && !supports.hybrid_sharding, "hybrid sharding"},
      {layout.pipeline > 1 && !lists(supports.schedules, layout.schedule),
       fmt::format("{} pipelines", name_of(layout.schedule))},
      {!lists(supports.zero, layout.zero), fmt::format("ZeRO {}", layout.zero)},
      {!lists(supports.recompute, setup.training.recompute),
       fmt::format("{} recomputation", name_of(setup.training.recompute))},
  });
}

std::vector<std::string> unchecked_features(const Setup& setup) {
  const Layout& layout = setup.layout;
  const Training& training = setup.training;
  const FrameworkChecks& checked = setup.framework.checked;
  std::vector<std::string> found = those_found({
      {checked.most_gpus == 0, "the framework " + setup.framework.name},
      {checked.most_gpus > 0 && layout.gpus() > checked.most_gpus,
       fmt::format("{} on more than {}", setup.framework.name, counted(checked.most_gpus, "GPU"))},
      {setup.matmul == Precision::fp4, "fp4"},
      {!is_default_order(layout.schedule), fmt::format("{} pipelines", name_of(layout.schedule))},
      {layout.context > 2, "context parallelism over more than 2 GPUs"},
      {layout.shard < layout.replicas(), "hybrid sharding"},
      {setup.model.latent.has_value(), "latent attention"},
      {setup.model.window > 0 && setup.model.window < layout.sequence, "sliding windows"},
      {training.lora || training.frozen_layers > 0, "frozen weights"},
      {training.loss_chunks > 1, "a chunked loss"},
      {training.offload != Offload::none, "offload"},
  });
  for (const Hardware::Share& share : setup.hardware.gpus_at(0, layout.gpus())) {
    const std::string text = "the " + share.gpu->name;
    if (!lists(checked.gpus, share.gpu->name) && !lists(found, text)) {
      found.push_back(text);
    }
  }
  return found;
}

}  // namespace

std::vector<std::string> cautions_of(const Setup& setup) {
  const Layout& layout = setup.layout;
  const Training& training = setup.training;
  const int idle = setup.hardware.size() - layout.gpus();
  const std::vector<std::string> unsupported = unsupported_features(setup);
  const std::vector<std::string> unchecked = unchecked_features(setup);
  return those_found({
      {idle > 0,
       fmt::format("The layout leaves {} of the {} GPUs idle.", with_commas(idle), with_commas(setup.hardware.size()))},
      {layout.pipeline == 1 &&
           (training.virtual_stages.value_or(1) > 1 || training.schedule.value_or(layout.schedule) != layout.schedule),
       "Without a pipeline, the schedule and the virtual stages have no effect."},
      {setup.zero != layout.zero,
       fmt::format("A pipeline keeps weights and gradients whole through a step, so ZeRO {} runs as ZeRO 1.",
                   layout.zero)},
      {setup.model.positions > 0 && layout.sequence > setup.model.positions,
       fmt::format("The sequence is longer than the model's {} learned positions.",
                   with_commas(setup.model.positions))},
      {!unsupported.empty(), fmt::format("Simulated as if {} had: {}.", setup.framework.name, join(unsupported, "; "))},
      {!unchecked.empty(), fmt::format("Not checked against a published training run: {}.", join(unchecked, "; "))},
  });
}

}  // namespace fabricsim::trainer
