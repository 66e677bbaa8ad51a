#include <algorithm>
#include <map>

#include "core/text.hpp"
#include "input/launch/megatron/arguments.hpp"

namespace fabricsim::launch {
namespace {

void add_precision(LaunchedJob& job, ToolSettings& arguments) {
  static const std::map<std::string, std::string> scalings{{"blockwise", "block"}, {"mxfp8", "mx"}};
  const char* without_bf16 = arguments.flag("fp16") ? "fp16" : "fp32";
  const std::string wide = arguments.flag("bf16") ? "bf16" : without_bf16;
  const std::string recipe = arguments.choice("fp8_recipe", "delayed tensorwise blockwise mxfp8 custom");
  const char* narrow = arguments.has("fp4") ? "fp4" : nullptr;
  narrow = arguments.has("fp8") ? "fp8" : narrow;
  job.set("training.precision", narrow != nullptr ? narrow : wide);
  if (arguments.has("fp8") && scalings.contains(recipe)) {
    job.set("training.scaling", scalings.at(recipe));
  } else if (arguments.has("fp8")) {
    job.turn("kernels.delayed_scaling", recipe == "delayed");
  }
  if (arguments.flag("fp8_dot_product_attention") && arguments.has("fp8")) {
    job.set("training.attention_precision", "fp8");
  }
  // `--bf16` alone sums gradients in fp32. A log shows the outcome.
  const bool asks_for_narrow = arguments.flag("grad_reduce_in_bf16") ||
                               arguments.text("main_grads_dtype").ends_with("16") ||
                               arguments.text("megatron_fsdp_main_grads_dtype").ends_with("16");
  job.turn_gradients(arguments.flag("accumulate_allreduce_grads_in_fp32", wide == "bf16") && !asks_for_narrow, wide);
}

void add_recomputation(LaunchedJob& job, ToolSettings& arguments) {
  static const std::map<std::string, std::string> modules_by_name{
      {"layernorm", "norm"}, {"moe_act", "activation"}, {"mla_up_proj", "latent"}, {"mlp", "mlp"}, {"moe", "experts"}};
  std::string granularity = arguments.choice("recompute_granularity", "none selective full");
  granularity = arguments.flag("checkpoint_activations") ? "full" : granularity;
  const bool by_layer = arguments.flag("moe_layer_recompute");
  const bool is_selective = arguments.flag("recompute_activations") || granularity == "selective" || by_layer;
  std::vector<std::string> names =
      arguments.has("recompute_modules") ? arguments.list("recompute_modules") : std::vector<std::string>{"core_attn"};
  const Count each = arguments.degree("recompute_num_layers");
  const bool by_block = arguments.choice("recompute_method", "uniform block") == "block";
  if (granularity == "full") {
    job.set("training.recompute", "full");
    if (by_block) {
      job.recomputed_layers = [each, chunks_of = job.stage_layers](int layers) {
        Count total = 0;
        for (const int chunk : chunks_of ? chunks_of(layers) : std::vector{layers}) {
          total += std::min<Count>(each, chunk);
        }
        return total;
      };
    } else if (each > 1) {
      job.unmodelled.push_back(arguments.quoted("recompute_num_layers"));
    }
    return;
  }
  if (by_layer && std::ranges::count(names, "moe") == 0) {
    names.emplace_back("moe");
  }
  std::vector<std::string> modules;
  for (const std::string& name : is_selective ? names : std::vector<std::string>{}) {
    if (name == "core_attn") {
      job.set("training.recompute", "selective");
    } else if (!modules_by_name.contains(name)) {
      job.unmodelled.push_back("recomputing " + in_quotes(name));
    } else if (!name.starts_with("moe") || arguments.count("num_experts") > 0) {
      modules.push_back(modules_by_name.at(name));
    }
  }
  if (!modules.empty()) {
    job.set("training.recompute_modules", list_tree(modules));
  }
}

void add_optimizer(LaunchedJob& job, ToolSettings& arguments) {
  const std::string name = lower_case(arguments.text("optimizer", "adam"));
  if (name == "sgd" || name.ends_with("muon")) {
    job.set("training.optimizer", name == "sgd" ? "sgd" : "muon");
  } else if (name.find("adam") == std::string::npos) {
    job.unmodelled.push_back(arguments.quoted("optimizer"));
  }
  const std::string first = arguments.text("exp_avg_dtype", "fp32");
  const std::string second = arguments.text("exp_avg_sq_dtype", "fp32");
  if (first.ends_with("16") && second.ends_with("16")) {
    job.set("training.optimizer_precision", first.find('b') != std::string::npos ? "bf16" : "fp16");
  } else if (!first.ends_with("32") || !second.ends_with("32")) {
    job.unmodelled.push_back("moments in " + in_quotes(first) + " and " + in_quotes(second));
  }
}

void add_offload(LaunchedJob& job, ToolSettings& arguments) {
  const bool by_module = arguments.flag("fine_grained_activation_offloading");
  const bool moves_activations = arguments.count("cpu_offloading_num_layers") > 0 || by_module;
  if (arguments.flag("optimizer_cpu_offload")) {
    job.set("training.offload", "optimizer");
    if (moves_activations) {
      job.unmodelled.emplace_back("offloading activations beside the optimizer");
    }
  } else if (moves_activations) {
    job.set("training.offload", "activations");
    job.assumed.emplace_back(
        "The framework's usual share of the activations is offloaded "
        "(training.framework.memory.offload_share).");
  }
}

void add_graphs(LaunchedJob& job, ToolSettings& arguments) {
  const std::string scope = arguments.text("cuda_graph_scope") + arguments.text("cuda_graph_modules");
  const std::string kind = arguments.choice("cuda_graph_impl", "none local transformer_engine full_iteration");
  const bool is_external = arguments.flag("external_cuda_graph");
  if (arguments.flag("enable_cuda_graph") || is_external || kind != "none") {
    job.set("training.cuda_graphs", (kind + scope).find("full_iteration") != std::string::npos ? "full" : "layers");
  }
}

}  // namespace

void add_megatron_recipe(LaunchedJob& job, ToolSettings& arguments) {
  add_precision(job, arguments);
  add_recomputation(job, arguments);
  add_optimizer(job, arguments);
  add_offload(job, arguments);
  add_graphs(job, arguments);
  job.turn("kernels.fused_loss", arguments.flag("cross_entropy_loss_fusion"));
  job.turn("kernels.fused_gradient_accumulation", arguments.flag("gradient_accumulation_fusion", true));
}

}  // namespace fabricsim::launch
