#include "input/huggingface/layer_pattern.hpp"

#include <algorithm>
#include <optional>

#include "model/layer_list.hpp"

namespace fabricsim::hugging_face {
namespace {

Tree scalar_named(const std::string& name, const std::string& text) {
  return {.kind = Tree::Kind::scalar, .name = name, .text = text};
}

/// The first layer from `start` on that has such a part; their number if none has.
int first_with(const std::vector<LayerParts>& layers, LayerKind kind, int start = 0) {
  const auto has = [kind](const LayerParts& parts) { return std::ranges::count(parts, kind) > 0; };
  const auto begin = layers.begin() + std::min<std::ptrdiff_t>(start, std::ssize(layers));
  return static_cast<int>(std::find_if(begin, layers.end(), has) - layers.begin());
}

/// Guesses the plain keys from the first layers, and holds the guess against all.
std::optional<std::vector<Tree>> plain_keys(const std::vector<LayerParts>& layers) {
  Model guess;
  guess.layers = static_cast<int>(layers.size());
  if (first_with(layers, LayerKind::latent_attention) < guess.layers) {
    guess.latent.emplace();
  }
  if (first_with(layers, LayerKind::sliding_attention) < guess.layers) {
    const int full = first_with(layers, LayerKind::attention);
    guess.window = 1;
    guess.full_attention_every = full < guess.layers ? full + 1 : 0;
  }
  if (const int first = first_with(layers, LayerKind::experts); first < guess.layers) {
    const int second = first_with(layers, LayerKind::experts, first + 1);
    guess.experts = 1;
    guess.experts_every = second < guess.layers ? second - first : 1;
    guess.dense_layers = first < guess.experts_every ? 0 : first;
  }
  if (!std::ranges::equal(layers::layers_of(guess), layers, {}, {}, layers::layer_with)) {
    return std::nullopt;
  }
  std::vector<Tree> keys;
  for (const auto& [name, value] : {std::pair{"full_attention_every", guess.full_attention_every},
                                    {"dense_layers", guess.dense_layers},
                                    {"experts_every", guess.experts_every > 1 ? guess.experts_every : 0}}) {
    if (value > 0) {
      keys.push_back(scalar_named(name, std::to_string(value)));
    }
  }
  return keys;
}

/// The shortest start of the list that, repeated, gives all of it.
std::ptrdiff_t period_of(const std::vector<LayerParts>& layers) {
  std::ptrdiff_t period = 1;
  while (!std::equal(layers.begin() + period, layers.end(), layers.begin())) {
    ++period;
  }
  return period;
}

Tree group_of(const LayerParts& parts, std::ptrdiff_t repeat) {
  Tree group{.kind = Tree::Kind::mapping};
  if (repeat > 1) {
    group.children.push_back(scalar_named("repeat", std::to_string(repeat)));
  }
  Tree& list = group.children.emplace_back(Tree{.kind = Tree::Kind::list, .name = "parts"});
  for (const LayerKind kind : parts) {
    list.children.push_back(scalar_named("", std::string(name_of(kind))));
  }
  return group;
}

}  // namespace

std::vector<Tree> keys_for_layers(const std::vector<LayerParts>& layers) {
  if (auto keys = plain_keys(layers)) {
    return *keys;
  }
  Tree list{.kind = Tree::Kind::list, .name = "layer_kinds"};
  const auto end = layers.begin() + period_of(layers);
  for (auto first = layers.begin(); first != end;) {
    const auto next = std::find_if(first, end, [&](const LayerParts& parts) { return parts != *first; });
    list.children.push_back(group_of(*first, next - first));
    first = next;
  }
  return {list};
}

}  // namespace fabricsim::hugging_face
