#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "model/layer_list.hpp"

namespace fabricsim::layers {
namespace {

/// Whether the model gives each of the keys that only some kinds read.
std::map<std::string_view, bool> optional_keys(const Model& model) {
  return {{"attention_gate", model.attention_gate != AttentionGate::none},
          {"attention_sinks", model.attention_sinks},
          {"compressed", model.compressed.has_value()},
          {"experts", model.experts > 0},
          {"full_attention", model.full_attention.has_value()},
          {"indexer", model.indexer.has_value()},
          {"latent", model.latent.has_value()},
          {"linear_attention", model.linear_attention.has_value()},
          {"mamba", model.mamba.has_value()},
          {"value_dim", model.value_dim.has_value()},
          {"window", model.window > 0}};
}

void check_parts(const std::vector<LayerKind>& parts, const std::string& key) {
  if (parts.empty() || parts.size() > Layer{}.slots.size()) {
    throw InputError(key,
                     fmt::format("a layer has one or two parts, not {}; write it like [attention, mlp]", parts.size()));
  }
}

void check_list(const Model& model) {
  for (std::size_t index = 0; index < model.layer_kinds.size(); ++index) {
    check_parts(model.layer_kinds[index].parts, fmt::format("model.layer_kinds.{}.parts", index));
  }
  if (!model.mtp_parts.empty()) {
    check_parts(model.mtp_parts, "model.mtp_parts");
  }
  for (const auto& [key, given] : {std::pair{"model.full_attention_every", model.full_attention_every > 0},
                                   {"model.dense_layers", model.dense_layers > 0},
                                   {"model.experts_every", model.experts_every > 1}}) {
    if (given && !model.layer_kinds.empty()) {
      throw InputError(key, "model.layer_kinds already says what each layer is; remove one of the two");
    }
  }
}

}  // namespace

void check_layer_kinds(const Model& model) {
  check_list(model);
  const std::map<std::string_view, bool> given = optional_keys(model);
  std::map<std::string_view, bool> unread = given;
  for (const LayerKind kind : kinds_of(model)) {
    for (const KeyUse& use : sublayer_of(kind).keys()) {
      if (use.needed && !given.at(use.name)) {
        throw InputError(fmt::format("model.{}", use.name),
                         fmt::format("is missing, and a layer of {} needs it; give it", name_of(kind)));
      }
      unread.at(use.name) = false;
    }
    sublayer_of(kind).check(model);
  }
  for (const auto& [name, in_vain] : unread) {
    if (in_vain) {
      throw InputError(fmt::format("model.{}", name),
                       "no layer of the model reads it; name one that does in model.layer_kinds, or remove it");
    }
  }
}

}  // namespace fabricsim::layers
