#include "input/launch/shell/script.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>
#include <span>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "input/launch/megatron/arguments.hpp"
#include "input/plain_text.hpp"

namespace fabricsim::launch {
namespace {

constexpr std::array telling_flags{"--num-layers",       "--hidden-size",       "--num-attention-heads",
                                   "--micro-batch-size", "--global-batch-size", "--tensor-model-parallel-size"};

Count telling_flags_in(std::string_view text) {
  return std::ranges::count_if(telling_flags, [&](const char* flag) { return text.find(flag) != std::string::npos; });
}

/// The argument that a flag sets, and what it sets it to when no value follows.
std::pair<std::string, bool> argument_of(std::string_view flag) {
  static const std::map<std::string, std::pair<std::string, bool>> others{
      {"fp8_format", {"fp8", true}},
      {"fp4_format", {"fp4", true}},
      {"use_nccl_ub", {"nccl_ub", true}},
      {"microbatch_group_size_per_virtual_pipeline_stage", {"microbatch_group_size_per_vp_stage", true}},
      {"disable_bias_linear", {"add_bias_linear", false}},
      {"no_position_embedding", {"add_position_embedding", false}},
      {"no_overlap_p2p_communication", {"overlap_p2p_comm", false}},
      {"bert_no_binary_head", {"bert_binary_head", false}},
      {"torch_fsdp2_no_reshard_after_forward", {"torch_fsdp2_reshard_after_forward", false}}};
  std::string name = lower_case(flag.substr(2));
  std::ranges::replace(name, '-', '_');
  if (others.contains(name)) {
    return others.at(name);
  }
  const bool negates = name.starts_with("no_") && name != "no_rope_freq";
  return {name.substr(negates ? 3 : 0), !negates};
}

/// The first line on which each flag stands outside a comment.
std::map<std::string, int, std::less<>> lines_of_flags(std::string_view text) {
  std::map<std::string, int, std::less<>> found;
  LineReader lines(text);
  while (const auto line = lines.next()) {
    for (const std::string_view word : words_of(line->substr(0, line->find('#')))) {
      const std::string_view flag = word.substr(std::min(word.find("--"), word.size()));
      found.emplace(flag.substr(0, flag.find_first_of("=\"')")), lines.number());
    }
  }
  return found;
}

/// `loose` gets the unresolved words that are no flag's value.
ToolSettings arguments_in(std::span<const std::string> words, std::string_view text, const std::string& file,
                          shell::Fields& loose) {
  const auto lines = lines_of_flags(text);
  ToolSettings arguments(file);
  const auto is_flag = [](const std::string& word) { return word.starts_with("--") && word.size() > 2; };
  std::copy_if(words.begin(), std::ranges::find_if(words, is_flag), std::back_inserter(loose),
               [](const std::string& word) { return shell::is_unknown(word) && !word.ends_with(".py"); });
  for (auto flag = std::ranges::find_if(words, is_flag); flag != words.end();) {
    const auto next = std::find_if(flag + 1, words.end(), is_flag);
    const std::size_t equals = flag->find('=');
    ToolSetting setting{.values = {flag + 1, next}, .spelling = flag->substr(0, equals)};
    if (equals != std::string::npos) {
      setting.values = {flag->substr(equals + 1)};
    }
    const auto [name, bare_value] = argument_of(setting.spelling);
    // What cannot be resolved after a value is more flags, such as "$EXTRA".
    const auto known = std::stable_partition(setting.values.begin() + (setting.values.empty() ? 0 : 1),
                                             setting.values.end(), std::not_fn(shell::is_unknown));
    std::for_each(known, setting.values.end(), [&](const std::string& value) { loose.push_back(value); });
    setting.values.erase(known, setting.values.end());
    for (std::string& value : setting.values) {
      setting.is_unresolved = setting.is_unresolved || shell::is_unknown(value);
      std::erase_if(value, [](char letter) { return letter == '"' || letter == '\''; });
      value = shell::as_written(value);
    }
    setting.values = setting.values.empty() ? std::vector<std::string>{bare_value ? "true" : "false"} : setting.values;
    setting.line = lines.contains(setting.spelling) ? lines.at(setting.spelling) : 0;
    arguments.put(name, std::move(setting));
    flag = next;
  }
  return arguments;
}

/// Slurm's options in comments, which set its variables too.
shell::Fields slurm_options(std::string_view text) {
  shell::Fields options;
  LineReader lines(text);
  while (const auto line = lines.next()) {
    const Words words = words_of(*line);
    for (std::size_t index = 1; index < words.size() && words[0] == "#SBATCH" && words[index][0] != '#'; ++index) {
      options.emplace_back(words[index]);
    }
  }
  return options;
}

/// The number that ends the value of the last of these options, as in `-N 4`, `--nnodes=4` or `--gres=gpu:8`.
std::optional<Count> option_number(const shell::Fields& words, std::initializer_list<std::string_view> names) {
  std::optional<Count> found;
  for (std::size_t index = 0; index < words.size(); ++index) {
    const std::string name = words[index].substr(0, words[index].find('='));
    if (std::ranges::any_of(names,
                            [&](std::string_view one) { return one == "-N" ? one == name : same_name(one, name); })) {
      const std::string& value = words[name == words[index] && index + 1 < words.size() ? index + 1 : index];
      const std::optional<Count> number = whole_number_in(value.substr(value.find_last_of("=:") + 1));
      found = number > 0 && number <= limits::gpus ? number : found;
    }
  }
  return found;
}

void add_gpus(LaunchedJob& job, const shell::Fields& options, shell::Variables& variables) {
  job.gpus_per_node = option_number(options, {"--nproc-per-node", "--gpus-per-node", "--gres", "--num-gpus"});
  job.gpus_per_node = job.gpus_per_node ? job.gpus_per_node : option_number(options, {"--ntasks-per-node"});
  const bool names_nodes = std::ranges::any_of(options, [](const std::string& word) {
    return word.starts_with("--nnodes") || word.starts_with("--nodes") || word == "-N";
  });
  const std::optional<Count> nodes = names_nodes ? option_number(options, {"--nnodes", "--nodes", "-N"}) : 1;
  if (!nodes || !job.gpus_per_node) {
    return;
  }
  job.gpus = *nodes * *job.gpus_per_node;
  // The last node may run fewer ranks.
  if (const Count world = whole_number_in(variables.text("$WORLD_SIZE")).value_or(0);
      *nodes > 1 && world < *job.gpus && world > *job.gpus - *job.gpus_per_node) {
    job.gpus = world;
  }
}

/// The call with most of Megatron-LM's flags. A file that only sets variables stands for a call with them all.
shell::Fields launch_call(shell::Script& script) {
  shell::Fields best;
  Count most = 0;
  for (const shell::Fields& call : script.calls) {
    if (const Count found = telling_flags_in(join(call, " ")); found > most) {
      best = call;
      most = found;
    } else if (found == most && found > 0 && call != best && std::ssize(script.doubts) < limits::script_depth) {
      script.doubts.emplace_back("it starts a second job, which was left out");
    }
  }
  const auto variables = script.variables.values;
  for (const auto& [name, value] : variables) {
    if (most == 0 && join(value, " ").find("--") != std::string::npos) {
      std::ranges::move(script.variables.fields("${" + name + "[@]}"), std::back_inserter(best));
    }
  }
  return best;
}

}  // namespace

bool is_megatron_script(std::string_view text) { return telling_flags_in(text) > 0; }

LaunchedJob read_megatron_script(std::string_view text, const std::string& file) {
  shell::Fields options = slurm_options(text);
  shell::Script script(file);
  if (const std::optional<Count> nodes = option_number(options, {"--nodes", "-N"})) {
    script.variables.values["SLURM_NNODES"] = script.variables.values["SLURM_JOB_NUM_NODES"] = {std::to_string(*nodes)};
  }
  script.variables.values["#"] = {"0"};
  script.follow(text);
  const shell::Fields call = launch_call(script);
  if (telling_flags_in(join(call, " ")) == 0) {
    throw InputError({file}, "",
                     fmt::format("no command that the script reaches has Megatron-LM's flags{}; import the run's log",
                                 script.doubts.empty() ? "" : " (" + join(script.doubts, "; ") + ")"));
  }
  const auto program = std::ranges::find_if(call, [](const std::string& word) { return word.ends_with(".py"); });
  shell::Fields loose;
  ToolSettings arguments =
      arguments_in({program == call.end() ? call.begin() : program, call.end()}, text, file, loose);
  for (const char* of_launcher : {"nnodes", "nproc_per_node", "node_rank", "master_addr", "nodes"}) {
    arguments.all().erase(of_launcher);
  }
  LaunchedJob job = megatron_job(arguments, program != call.end() && program->find("bert") != std::string::npos);
  if (script.variables.text("$TORCH_ALLOW_TF32_CUBLAS_OVERRIDE") == "1" && !arguments.flag("bf16") &&
      !arguments.flag("fp16")) {
    job.set("training.precision", "tf32");
  }
  for (const shell::Fields& other : script.calls) {
    if (!other.empty() && other.front() == "srun") {
      options.insert(options.end(), other.begin(), other.end());
    }
  }
  options.insert(options.end(), call.begin(), call.end());
  add_gpus(job, options, script.variables);
  job.unresolved = arguments.unresolved();
  for (const std::string& word : loose) {
    job.unresolved.push_back(in_quotes(shell::as_written(word)) + ", which may hold more flags");
  }
  std::ranges::move(script.doubts, std::back_inserter(job.unresolved));
  std::ranges::move(unmodelled_in_script(arguments), std::back_inserter(job.unmodelled));
  return job;
}

}  // namespace fabricsim::launch
