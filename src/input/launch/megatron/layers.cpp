#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "input/launch/megatron/arguments.hpp"
#include "input/plain_text.hpp"

namespace fabricsim::launch {
namespace {

using LayerParts = std::vector<std::string>;

/// Which layers a frequency picks. A list says so itself; a number N picks those for which `picks(index, N)`.
std::vector<bool> picked_layers(ToolSettings& arguments, const std::string& name, Count layers,
                                bool (*picks)(Count index, Count every)) {
  std::vector<bool> picked(layers, true);
  if (!arguments.has(name)) {
    return picked;
  }
  const bool is_number = whole_number_in(arguments.text(name)).has_value();
  const std::string digits = is_number ? "" : expanded_pattern(arguments, name);
  if (!is_number && (std::ssize(digits) != layers || digits.find_first_not_of("01") != std::string::npos)) {
    arguments.refuse(name,
                     fmt::format("has {} entries; give a 0 or a 1 for each of the {} layers", digits.size(), layers));
  }
  const Count every = is_number ? arguments.degree(name) : 1;
  for (Count index = 0; index < layers; ++index) {
    picked[index] = is_number ? picks(index, every) : digits[index] == '1';
  }
  return picked;
}

bool is_not_last_of_its_group(Count index, Count every) { return (index + 1) % every != 0; }

std::vector<LayerParts> transformer_layers(ToolSettings& arguments, Count count) {
  const std::string variant = arguments.text("experimental_attention_variant");
  const bool is_latent = arguments.flag("multi_latent_attention");
  const std::vector<bool> none(count, false);
  const std::vector<bool> routed = arguments.count("num_experts") > 0
                                       ? picked_layers(arguments, "moe_layer_freq", count,
                                                       [](Count index, Count every) { return index % every == 0; })
                                       : none;
  const std::vector<bool> windowed =
      arguments.has("window_size") ? picked_layers(arguments, "window_attn_skip_freq", count, is_not_last_of_its_group)
                                   : none;
  const std::vector<bool> linear =
      variant.starts_with('g') ? picked_layers(arguments, "linear_attention_freq", count, is_not_last_of_its_group)
                               : none;
  std::vector<LayerParts> layers;
  for (Count index = 0; index < count; ++index) {
    std::string mixer = fmt::format("{}{}attention", windowed[index] ? "sliding-" : "", is_latent ? "latent-" : "");
    mixer = variant == "dsa" ? "sparse-attention" : mixer;
    layers.push_back({linear[index] ? "gated-delta-net" : mixer, routed[index] ? "experts" : "mlp"});
  }
  return layers;
}

/// Each letter of a hybrid pattern is a layer of one part.
LayerParts hybrid_parts(ToolSettings& arguments, std::string_view letters) {
  static const std::map<char, std::string> kinds{{'M', "mamba-2"},          {'G', "gated-delta-net"},
                                                 {'*', "attention"},        {'D', "sparse-attention"},
                                                 {'+', "latent-attention"}, {'-', "mlp"},
                                                 {'E', "experts"}};
  LayerParts parts;
  for (const char letter : letters) {
    if (kinds.contains(letter)) {
      parts.push_back(kinds.at(letter));
    } else if (letter != '|') {
      arguments.refuse("hybrid_layer_pattern", "has a letter that is no layer; use M, G, *, D, +, - and E");
    }
  }
  return parts;
}

/// The shortest stretch that repeats to fill the layers, in groups of like layers.
Tree layer_groups(const std::vector<LayerParts>& layers) {
  auto end = layers.begin() + 1;
  while (!std::equal(end, layers.end(), layers.begin())) {
    ++end;
  }
  Tree groups{.kind = Tree::Kind::list};
  for (auto first = layers.begin(); first != end;) {
    const auto next = std::find_if(first, end, [&](const LayerParts& layer) { return layer != *first; });
    LaunchedJob group;
    if (next - first > 1) {
      group.set("repeat", next - first);
    }
    group.set("parts", list_tree(*first));
    groups.children.push_back(std::move(group.keys));
    first = next;
  }
  return groups;
}

void add_sizes_of_kinds(LaunchedJob& job, ToolSettings& arguments, const std::vector<LayerParts>& layers) {
  const auto has_kind = [&](std::string_view word) {
    return std::ranges::any_of(layers,
                               [&](const LayerParts& layer) { return layer[0].find(word) != std::string::npos; });
  };
  const auto size = [&](const char* key, const char* name, Count usual) {
    job.set(std::string("model.") + key, arguments.count(name).value_or(usual), arguments.location(name));
  };
  if (has_kind("sliding")) {
    const std::string window = arguments.text("window_size");
    const std::size_t first = std::min(window.find_first_not_of("([ "), window.size());
    const auto left = whole_number_in(window.substr(first, window.find_first_of(", ", first) - first));
    if (!left || *left >= limits::gpus) {
      arguments.refuse("window_size", in_quotes(window) + " is no window; write it like 127,0");
    }
    job.set("model.window", *left + 1);  // and the token itself
  }
  if (has_kind("latent") || has_kind("sparse")) {
    job.set("model.head_dim",
            arguments.count("qk_head_dim").value_or(128) + arguments.count("qk_pos_emb_head_dim").value_or(64));
    size("latent.query_rank", "q_lora_rank", 0);
    size("latent.kv_rank", "kv_lora_rank", 32);
    size("latent.rope_dim", "qk_pos_emb_head_dim", 64);
    size("latent.value_dim", "v_head_dim", 128);
  }
  if (has_kind("sparse")) {
    size("indexer.heads", "dsa_indexer_n_heads", 64);
    size("indexer.head_dim", "dsa_indexer_head_dim", 128);
    size("indexer.picks", "dsa_indexer_topk", 2048);
  }
  if (has_kind("delta")) {
    size("linear_attention.heads", "linear_num_value_heads", 32);
    size("linear_attention.key_heads", "linear_num_key_heads", 16);
    size("linear_attention.key_dim", "linear_key_head_dim", 128);
    size("linear_attention.value_dim", "linear_value_head_dim", 128);
    size("linear_attention.convolution", "linear_conv_kernel_dim", 4);
  }
  if (has_kind("mamba")) {
    const Count head_dim = arguments.count("mamba_head_dim", 1).value_or(64);
    size("mamba.heads", "mamba_num_heads", 2 * arguments.degree("hidden_size") / head_dim);
    size("mamba.head_dim", "mamba_head_dim", head_dim);
    size("mamba.groups", "mamba_num_groups", 8);
    size("mamba.state", "mamba_state_dim", 128);
  }
}

}  // namespace

void add_megatron_layers(LaunchedJob& job, ToolSettings& arguments) {
  const std::vector<std::string> patterns = split(arguments.text("hybrid_layer_pattern"), '/');
  const LayerParts hybrid = hybrid_parts(arguments, patterns.empty() ? "" : patterns.front());
  const Count count = hybrid.empty() ? arguments.count("num_layers").value_or(0) : std::ssize(hybrid);
  if (count > 0) {
    job.set("model.layers", count, arguments.location("num_layers"));
  }
  if (count == 0 || count > limits::pattern_letters) {
    return;  // the model's own checks say so
  }
  std::vector<LayerParts> layers = hybrid.empty() ? transformer_layers(arguments, count) : std::vector<LayerParts>{};
  std::ranges::transform(hybrid, std::back_inserter(layers), [](const std::string& part) { return LayerParts{part}; });
  add_sizes_of_kinds(job, arguments, layers);
  job.copy_unless(0, "model.mtp_layers", arguments, "mtp_num_layers");
  if (patterns.size() > 1) {
    job.set("model.mtp_layers", std::ssize(patterns) - 1);
    job.set("model.mtp_parts", list_tree(hybrid_parts(arguments, patterns[1])));
  }
  const auto first_routed = std::ranges::find(layers, "experts", [](const LayerParts& layer) { return layer.back(); });
  const bool is_plain =
      hybrid.empty() && layers[0][0].ends_with("attention") && layers[0][0] != "sparse-attention" &&
      std::ranges::all_of(layers, [&](const LayerParts& layer) { return layer[0] == layers[0][0]; }) &&
      std::count(first_routed, layers.end(), layers.back()) == layers.end() - first_routed;
  if (!is_plain) {
    job.set("model.layer_kinds", layer_groups(layers));
  } else if (first_routed != layers.begin() && first_routed != layers.end()) {
    job.set("model.dense_layers", first_routed - layers.begin());
  }
}

}  // namespace fabricsim::launch
