#include "workload/training/layout/layout_rules.hpp"

#include <fmt/core.h>

#include <numeric>

#include "core/format.hpp"
#include "core/limits.hpp"
#include "model/architecture.hpp"
#include "model/layer_list.hpp"

namespace fabricsim::trainer {
namespace {

using Problem = std::optional<InputError>;

constexpr Count most_micro_batch_tokens = Count{1} << 28;
/// A pass is at least a task, and as a rule a send.
constexpr Count most_passes = limits::tasks / 2;

Problem image_problem(const Training& training) {
  const Parallel& parallel = training.parallel;
  if (parallel.tensor > 1 || parallel.context > 1 || parallel.pipeline > 1 || parallel.expert > 1) {
    return InputError("training.parallel", "a model of images is split by data alone");
  }
  for (const auto& [key, given] : {std::pair{"training.sequence", training.sequence.has_value()},
                                   {"training.document_length", training.document_length.has_value()},
                                   {"training.flash_attention", training.flash_attention.value_or(false)},
                                   {"training.sequence_parallel", training.sequence_parallel.value_or(false)},
                                   {"training.lora", training.lora.has_value()},
                                   {"training.frozen_layers", training.frozen_layers > 0},
                                   {"training.stage_layers", !training.stage_layers.empty()},
                                   {"training.recompute_layers", training.recompute_layers.has_value()},
                                   {"training.recompute_modules", !training.recompute_modules.empty()},
                                   {"training.attention_precision", training.attention_precision.has_value()},
                                   {"training.offload", training.offload == Offload::activations},
                                   {"training.optimizer", training.optimizer == Optimizer::muon},
                                   {"training.loss_chunks", training.loss_chunks > 1}}) {
    if (given) {
      return InputError(key, "applies to transformers, and this model takes images; remove it");
    }
  }
  return {};
}

Problem layers_problem(const Model& model, const Parallel& parallel) {
  if (const auto found = layers::split_problem(model, {.tensor = parallel.tensor, .context = parallel.context})) {
    return InputError(fmt::format("training.parallel.{}", found->degree), found->problem);
  }
  return {};
}

Problem gpus_problem(const Parallel& parallel, int gpus) {
  const double replica = 1.0 * parallel.tensor * parallel.context * parallel.pipeline;
  const double least = replica * parallel.data.value_or(1);
  if (least <= gpus && (parallel.data || gpus % static_cast<int>(replica) == 0)) {
    return {};
  }
  std::string product = fmt::format("tensor {}", parallel.tensor);
  product += parallel.context > 1 ? fmt::format(" x context {}", parallel.context) : "";
  product += fmt::format(" x pipeline {}", parallel.pipeline);
  product += parallel.data ? fmt::format(" x data {}", *parallel.data) : "";
  return InputError("training.parallel",
                    fmt::format("{} = {:.0f}, which {} the {} GPU{}", product, least,
                                least > gpus ? "is more than" : "does not divide", gpus, gpus == 1 ? "" : "s"));
}

Problem experts_problem(const Model& model, const Training& training, const Layout& layout) {
  if (model.experts == 0) {
    if (layout.expert > 1) {
      return InputError("training.parallel.expert", "the model has no experts; remove it, or give model.experts");
    }
    if (layout.expert_tensor != layout.tensor) {
      return InputError("training.parallel.expert_tensor", "the model has no experts; remove it");
    }
    if (training.expert_imbalance > 1) {
      return InputError("training.expert_imbalance", "the model has no experts; remove it");
    }
    return {};
  }
  if (model.experts % layout.expert != 0) {
    return InputError("training.parallel.expert",
                      fmt::format("{} does not divide the {} experts", layout.expert, model.experts));
  }
  const Count group = Count{layout.expert} * layout.expert_tensor;
  if (layout.stage_gpus() % group != 0) {
    return InputError("training.parallel.expert",
                      fmt::format("expert {} x expert_tensor {} = {}, which does not divide the {} GPUs of a stage",
                                  layout.expert, layout.expert_tensor, group, layout.stage_gpus()));
  }
  return {};
}

Problem stages_problem(const Model& model, const Training& training, const Layout& layout) {
  const Count chunks = Count{layout.pipeline} * layout.virtual_stages;
  if (chunks > model.layers + 2) {
    return InputError(layout.virtual_stages > 1 ? "training.virtual_stages" : "training.parallel.pipeline",
                      fmt::format("pipeline {} x {} = {} chunks, but {}, the embedding and the loss fill at most {}",
                                  layout.pipeline, counted(layout.virtual_stages, "virtual stage"), chunks,
                                  counted(model.layers, "layer"), model.layers + 2));
  }
  const std::vector<int>& given = training.stage_layers;
  if (given.empty()) {
    return {};
  }
  const Count total = std::accumulate(given.begin(), given.end(), Count{0});
  if (std::ssize(given) != chunks || total != model.layers) {
    return InputError("training.stage_layers",
                      fmt::format("has {} that sum to {}; it needs {} (pipeline x virtual stages) that sum to {}",
                                  counted(std::ssize(given), "number"), total, chunks, model.layers));
  }
  if (chunks > 2 && std::find(given.begin() + 1, given.end() - 1, 0) != given.end() - 1) {
    return InputError("training.stage_layers", "only the first and the last may be 0; give the others a layer");
  }
  return {};
}

Problem batch_problem(const Layout& layout) {
  const Count round = layout.data * layout.micro_batch;
  if (layout.global_batch % round != 0) {
    const Count below = layout.global_batch / round * round;
    return InputError(
        "training.global_batch",
        fmt::format("{} is not a multiple of data {} x micro-batch {} = {}; use {}{}", layout.global_batch, layout.data,
                    layout.micro_batch, round, below > 0 ? fmt::format("{} or ", below) : "", below + round));
  }
  if (layout.sequence % layout.context != 0) {
    return InputError("training.parallel.context",
                      fmt::format("{} does not divide the sequence of {}", layout.context, layout.sequence));
  }
  if (layout.micro_batch * layout.sequence > most_micro_batch_tokens) {
    return InputError("training.micro_batch",
                      fmt::format("{} sequences of {} are more than {} tokens; use fewer or shorter ones",
                                  layout.micro_batch, layout.sequence, with_commas(most_micro_batch_tokens)));
  }
  if (layout.micro_batches() * layout.chunks() > most_passes) {
    return InputError("training.global_batch",
                      fmt::format("{} micro-batches are too many to simulate; use a smaller batch or larger ones",
                                  with_commas(layout.micro_batches())));
  }
  return {};
}

Problem recipe_problem(const Model& model, const Training& training, const Layout& layout) {
  if (training.recompute_layers && training.recompute != Recompute::full) {
    return InputError("training.recompute_layers", "counts the layers of `recompute: full`; set that, or remove it");
  }
  if (training.recompute_layers > model.layers) {
    return InputError("training.recompute_layers",
                      fmt::format("is more than the model's {}; use at most that", counted(model.layers, "layer")));
  }
  if (training.offload == Offload::weights && layout.zero != 3) {
    return InputError("training.offload",
                      "weights come from the host layer by layer, as in ZeRO 3; set training.zero to 3");
  }
  const Count heads = model.heads / layout.tensor;
  if (training.context_exchange == ContextExchange::all_to_all && heads % layout.context != 0) {
    return InputError("training.parallel.context",
                      fmt::format("{} does not divide a tensor rank's {}, which all-to-all splits; use a divisor, or "
                                  "training.context_exchange: ring",
                                  layout.context, counted(heads, "head")));
  }
  return {};
}

Problem schedule_problem(const Layout& layout) {
  const ScheduleRule& rule = rule_of(layout.schedule);
  if (layout.virtual_stages > 1 && !rule.takes_virtual_stages) {
    return InputError("training.virtual_stages", fmt::format("{} has none; remove it", name_of(layout.schedule)));
  }
  const std::string need = rule.problem != nullptr ? rule.problem(layout.pipeline_shape()) : "";
  if (!need.empty()) {
    return InputError("training.schedule", fmt::format("{} needs {}", name_of(layout.schedule), need));
  }
  return {};
}

}  // namespace

Problem degrees_problem(const Model& model, const Training& training, int gpus) {
  if (const std::optional<std::string>& order = training.parallel.order; order && !parse_order(*order)) {
    return InputError(
        "training.parallel.order",
        in_quotes(*order) + " is no order; name tp, cp, dp and pp once each, innermost first, as in tp-cp-pp-dp");
  }
  if (training.sync_precision && training.sync_every == 1) {
    return InputError("training.sync_precision", "has no effect without sync_every; remove it");
  }
  if (auto problem = gpus_problem(training.parallel, gpus)) {
    return problem;
  }
  return architecture_of(model).has_sequences ? layers_problem(model, training.parallel) : image_problem(training);
}

Problem detail_problem(const Model& model, const Training& training, const Layout& layout) {
  if (layout.replicas() % layout.shard != 0) {
    return InputError("training.parallel.shard",
                      fmt::format("{} does not divide context {} x data {} = {}", layout.shard, layout.context,
                                  layout.data, layout.replicas()));
  }
  if (layout.shard < layout.replicas() && layout.zero == 0) {
    return InputError("training.parallel.shard", "ZeRO 0 shards nothing; remove it, or set training.zero");
  }
  if (training.frozen_layers > model.layers) {
    return InputError("training.frozen_layers", fmt::format("{} is more than the model's {}; use at most that",
                                                            training.frozen_layers, counted(model.layers, "layer")));
  }
  if (training.lora && training.frozen_layers == model.layers) {
    return InputError("training.frozen_layers", "with LoRA that leaves nothing to train; freeze fewer layers");
  }
  if (auto problem = experts_problem(model, training, layout)) {
    return problem;
  }
  if (auto problem = stages_problem(model, training, layout)) {
    return problem;
  }
  if (auto problem = recipe_problem(model, training, layout)) {
    return problem;
  }
  if (auto problem = batch_problem(layout)) {
    return problem;
  }
  return schedule_problem(layout);
}

}  // namespace fabricsim::trainer
