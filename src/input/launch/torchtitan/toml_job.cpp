// The defaults are those of v0.2.2, the last release that reads TOML.
#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "input/launch/launched_job.hpp"
#include "input/launch/torchtitan/pipeline.hpp"
#include "input/launch/torchtitan/toml_tree.hpp"
#include "input/plain_text.hpp"

namespace fabricsim::launch {
namespace {

constexpr std::string_view harmless_in_torchtitan =
    "job.* profiling.* metrics.* checkpoint.* validation.* lr_scheduler.* comm.* optimizer.lr optimizer.beta? "
    "optimizer.eps optimizer.weight_decay optimizer.implementation=fused model.*_path model.norm_type "
    "model.print_after_conversion training.dataset* training.dataloader.* training.max_norm training.warmup_steps "
    "training.gc_* training.seed debug.seed debug.moe_force_load_balance *=float32 compile.backend=inductor quantize.* "
    "float8.* parallelism.context_parallel_load_balancer parallelism.context_parallel_rotate_method=alltoall "
    "compile.components parallelism.module_fqns_per_model_part parallelism.pipeline_parallel_* parallelism.expert_* "
    "activation_checkpoint.preserve_rng_state";

/// Where releases before v0.2 had them.
void rename_older_keys(ToolSettings& settings) {
  settings.rename("training.batch_size", "training.local_batch_size");
  settings.rename("training.compile", "compile.enable");
  for (const char* key : {"enable_fsdp_float8_all_gather", "recipe_name"}) {
    settings.rename(fmt::format("float8.{}", key), fmt::format("quantize.linear.float8.{}", key));
  }
  for (const char* section : {"training", "experimental"}) {
    for (const char* key : {"data_parallel_replicate_degree", "data_parallel_shard_degree", "tensor_parallel_degree",
                            "context_parallel_degree", "pipeline_parallel_degree", "pipeline_parallel_schedule",
                            "enable_async_tensor_parallel", "fsdp_reshard_after_forward"}) {
      settings.rename(fmt::format("{}.{}", section, key), fmt::format("parallelism.{}", key));
    }
  }
}

void add_titan_degrees(LaunchedJob& job, ToolSettings& settings) {
  const auto degree = [&](const char* name) { return settings.degree(fmt::format("parallelism.{}_degree", name)); };
  for (const char* name : {"tensor", "context", "pipeline", "expert"}) {
    job.copy_unless(1, fmt::format("training.parallel.{}", name), settings,
                    fmt::format("parallelism.{}_parallel_degree", name));
  }
  const bool deduplicates = settings.choice("parallelism.expert_parallel_comm_backend", "standard deepep") == "deepep";
  if (degree("expert_parallel") > 1) {
    job.set("training.parallel.expert_tensor", degree("expert_tensor_parallel"));
    job.turn("communication.deduplicate_dispatch", deduplicates);
  }
  const bool overlaps = settings.flag("parallelism.enable_async_tensor_parallel");
  const bool gathers_logits = settings.flag("parallelism.disable_loss_parallel");
  if (degree("tensor_parallel") > 1) {
    job.set_flag("training.sequence_parallel", true);
    job.switches.push_back({"overlap.tensor", {overlaps ? "full" : "none"}});
    job.turn("communication.shard_logits", !gathers_logits);
  }
  const Count copies = degree("data_parallel_replicate");
  const std::optional<Count> shard = settings.count("parallelism.data_parallel_shard_degree", 1);
  const std::string reshards = settings.choice("parallelism.fsdp_reshard_after_forward", "default always never");
  const bool only_replicates = copies > 1 && shard == 1 && degree("context_parallel") == 1 && reshards == "default";
  const bool frees_weights = reshards == "always" || (reshards == "default" && degree("pipeline_parallel") == 1);
  const Count sharded_zero = frees_weights ? 3 : 2;
  job.set("training.zero", only_replicates ? 0 : sharded_zero);
  job.shard_groups = only_replicates ? 1 : copies;
  if (shard) {
    job.gpus = shard;
    for (const char* name : {"data_parallel_replicate", "tensor_parallel", "context_parallel", "pipeline_parallel"}) {
      job.gpus = std::min(*job.gpus, Count{1} << 30) * degree(name);
    }
  }
}

void add_titan_recomputation(LaunchedJob& job, ToolSettings& settings) {
  const std::string mode = settings.choice("activation_checkpoint.mode", "selective full memory_budget none");
  const bool by_operation = settings.text("activation_checkpoint.selective_ac_option") == "op";
  if (mode == "selective" && !by_operation) {
    const Count every = settings.count("activation_checkpoint.selective_ac_option", 1).value_or(2);
    job.set("training.recompute", "full");
    job.recomputed_layers = [every](int layers) { return layers / every; };
  } else if (mode == "memory_budget") {
    job.set("training.recompute", "selective");
    job.unmodelled.emplace_back("recomputation to a memory budget, which is simulated as selective");
  } else {
    job.set("training.recompute", mode, settings.location("activation_checkpoint.mode"));
  }
}

void add_titan_precision(LaunchedJob& job, ToolSettings& settings) {
  const std::string converters = lower_case(settings.text("model.converters"));
  const bool is_wide = settings.choice("training.mixed_precision_param", "bfloat16 float32") == "float32";
  job.set("training.precision", is_wide ? "fp32" : "bf16");
  if (converters.find("mx") != std::string::npos) {
    job.set("training.precision", "fp8");
    job.set("training.scaling", "mx");
  } else if (converters.find("float8") != std::string::npos || settings.flag("float8.enable_float8_linear")) {
    job.set("training.precision", "fp8");
    if (settings.choice("quantize.linear.float8.recipe_name", "tensorwise rowwise rowwise_with_gw_hp")
            .starts_with("rowwise")) {
      job.set("training.scaling", "row");
    } else {
      job.turn("communication.narrow_gathers", settings.flag("quantize.linear.float8.enable_fsdp_float8_all_gather"));
    }
  }
  const bool compiles = settings.flag("compile.enable");
  const std::string components = compiles ? settings.text("compile.components", "model loss") : "";
  if (components.find("model") != std::string::npos) {
    job.set_flag("training.compile", true);
  }
  job.turn("kernels.fused_loss", components.find("loss") != std::string::npos);
}

}  // namespace

bool is_torchtitan_toml(std::string_view text) {
  LineReader lines(text);
  while (const auto line = lines.next()) {
    const std::string_view start = trimmed(line->substr(0, line->find('#')));
    if (start == "[training]" || start == "[parallelism]") {
      return true;
    }
  }
  return false;
}

LaunchedJob read_torchtitan_toml(std::string_view text, const std::string& file) {
  const Tree document = parse_toml(text, file);
  ToolSettings settings(file);
  settings.put_all(document);
  rename_older_keys(settings);
  LaunchedJob job{.families = {"torchtitan"}};
  if (settings.has("model.flavor") || settings.has("model.name")) {
    job.flavor = settings.text("model.name", "llama3") + " " + settings.text("model.flavor", "debugmodel");
    job.flavor_location = settings.location("model.flavor");
  }
  job.set("training.sequence", settings.count("training.seq_len").value_or(2048),
          settings.location("training.seq_len"));
  job.copy("training.global_batch", settings, "training.global_batch_size");
  const Count local_batch = settings.count("training.local_batch_size", 1).value_or(8);
  job.set("training.micro_batch", local_batch, settings.location("training.local_batch_size"));
  if (!settings.count("training.global_batch_size")) {
    job.batch_per_rank = local_batch;
  }
  add_titan_degrees(job, settings);
  if (settings.degree("parallelism.pipeline_parallel_degree") > 1) {
    const Tree* parallelism = document.find("parallelism");
    add_titan_pipeline(job, settings,
                       parallelism != nullptr ? parallelism->find("module_fqns_per_model_part") : nullptr);
    job.pipeline_batch = local_batch;
  }
  add_titan_recomputation(job, settings);
  add_titan_precision(job, settings);
  if (settings.flag("training.enable_cpu_offload")) {
    job.set("training.offload", "weights");
    job.set("training.zero", 3);
  }
  if (!lower_case(settings.text("optimizer.name", "adam")).starts_with("adam")) {
    job.unmodelled.push_back(settings.quoted("optimizer.name"));
  }
  job.steps = settings.number("training.steps");
  std::ranges::move(settings.unread("*", harmless_in_torchtitan), std::back_inserter(job.unmodelled));
  return job;
}

}  // namespace fabricsim::launch
