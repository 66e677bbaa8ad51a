#include <algorithm>
#include <functional>
#include <map>

#include "core/text.hpp"
#include "input/launch/megatron/command_line.hpp"
#include "input/launch/shell/script.hpp"
#include "input/plain_text.hpp"

namespace fabricsim::launch {
namespace {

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

}  // namespace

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

}  // namespace fabricsim::launch
