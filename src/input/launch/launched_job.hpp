#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "input/launch/tool_settings.hpp"

namespace fabricsim::launch {

/// A key of the framework that a file decides, and the values that mean the same for its job. The first is written.
struct Switch {
  std::string key;
  std::vector<std::string> values;
};

/// Gradients that are reduced together: so many elements, or `for_each_rank` for each rank if that is more.
struct Bucket {
  double elements = 0;
  double for_each_rank = 0;
};

/// What a launcher's file says of a job, with the launcher's defaults applied. What hangs on the cluster or the
/// catalog is still open.
struct LaunchedJob {
  Tree keys{.kind = Tree::Kind::mapping};  ///< of `model`, `training` and the network
  std::vector<std::string> families;       ///< the frameworks that it may be, the likeliest first
  std::vector<Switch> switches;
  std::optional<Bucket> bucket;
  bool lacks_vocab = false;
  std::string flavor;  ///< the name of one of torchtitan's models, as `llama3 70B`
  Location flavor_location;

  std::optional<Count> gpus;
  std::optional<Count> gpus_per_node;
  std::optional<Count> batch_per_rank;  ///< of each data rank, where the file gives no global batch
  std::optional<Count> micro_batches;   ///< of each data rank, where it gives no micro-batch
  std::optional<Count> pipeline_batch;  ///< what one run of the pipeline takes, if that may be less than a rank's share
  Count shard_groups = 1;               ///< that ZeRO shards within
  /// The layers of each chunk, for a model of so many; none for the usual split.
  std::function<std::vector<int>(int layers)> stage_layers;
  /// How many of so many layers are recomputed.
  std::function<Count(int layers)> recomputed_layers;
  std::optional<double> samples;  ///< of the whole run
  std::optional<double> steps;

  std::optional<Seconds> step_time;  ///< as measured
  std::vector<std::string> assumed;  ///< sentences
  std::vector<std::string> warnings;
  std::vector<std::string> unresolved;  ///< phrases
  std::vector<std::string> unmodelled;

  void set(std::string_view key, Tree value);
  void set(std::string_view key, const std::string& text, const Location& location = {});
  void set(std::string_view key, Count number, const Location& location = {});
  void set_flag(std::string_view key, bool value) { set(key, value ? "true" : "false"); }
  /// Sets the key to the tool's count, if it has one.
  void copy(std::string_view key, ToolSettings& settings, const std::string& name);
  /// The same, unless the count is `usual`.
  void copy_unless(Count usual, std::string_view key, ToolSettings& settings, const std::string& name);
  void turn(const std::string& key, bool on) { switches.push_back({key, {on ? "true" : "false"}}); }
  /// Notes how wide the gradients are, for weights in `wide`.
  void turn_gradients(bool in_fp32, std::string_view wide);
};

Tree list_tree(const std::vector<std::string>& items);

// Each reader throws an InputError with the line for a file that its tool would refuse.
bool is_megatron_script(std::string_view text);
LaunchedJob read_megatron_script(std::string_view text, const std::string& file);
bool is_megatron_log(std::string_view text);
LaunchedJob read_megatron_log(std::string_view text, const std::string& file);
bool is_torchtitan_toml(std::string_view text);
LaunchedJob read_torchtitan_toml(std::string_view text, const std::string& file);
bool is_deepspeed_json(std::string_view text);
LaunchedJob read_deepspeed_json(std::string_view text, const std::string& file);
bool is_nemo_yaml(std::string_view text);
LaunchedJob read_nemo_yaml(std::string_view text, const std::string& file);

}  // namespace fabricsim::launch
