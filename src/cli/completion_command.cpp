#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "cli/arguments.hpp"
#include "scenario/key_outline.hpp"
#include "scenario/keys/cluster_keys.hpp"
#include "scenario/keys/gpu_keys.hpp"

namespace fabricsim {
namespace {

constexpr std::string_view completion_script = R"bash(# shellcheck shell=bash
# Bash completion for fabricsim, made by `fabricsim completion`.
_fabricsim() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}} command=${{COMP_WORDS[1]}}
  local options='' words='' keys='' files=''
  if ((COMP_CWORD == 1)); then
    words='{commands} --help --version'
  else
    case $command in
{arguments}    esac
    case "$command $previous" in
      *' =') words='' files=yes ;;
      *' --set' | *' --vary') words='' files='' keys=yes ;;
{values}      *) [[ $word != -* ]] || words=$options files='' ;;
    esac
  fi
  if [[ -n $keys ]]; then
    words='{keys}'
    [[ " {gpu_commands} " != *" $command "* ]] || words='{gpu_keys}'
    compopt -o nospace 2>/dev/null
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
  if [[ -n $files ]]; then
    compopt -o filenames 2>/dev/null
    mapfile -t -O "${{#COMPREPLY[@]}}" COMPREPLY < <(compgen -f -- "$word")
  fi
}}
complete -F _fabricsim fabricsim
)bash";

/// The shell expands a word list, so a file's name that holds anything else is left out.
std::string word_list(std::vector<std::string> words) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("._-=").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  std::erase_if(words, [&](const std::string& word) { return !std::ranges::all_of(word, is_plain); });
  return join(words, " ");
}

/// Keys inside lists and maps are left out, since their names are the user's.
void add_settable_keys(const KeyOutline& section, const std::string& prefix, std::vector<std::string>& keys) {
  for (const KeyOutline& key : section.inner) {
    const bool is_section = key.kind == Slot::Kind::section;
    if (key.path.starts_with(prefix) && (!is_section || !key.catalog.empty())) {
      keys.push_back(key.path.substr(prefix.size()) + "=");
    }
    if (is_section) {
      add_settable_keys(key, prefix, keys);
    }
  }
}

std::string settable_keys(const std::string& prefix) {
  std::vector<std::string> keys;
  add_settable_keys(scenario_outline(), prefix, keys);
  return word_list(keys);
}

/// The presets that a positional argument of this name may be.
std::vector<std::string_view> folders_of_argument(const std::string& name) {
  if (name == "JOB") {
    return {job_catalog};
  }
  if (name == "GPU") {
    return {gpu_catalog};
  }
  return name.find("CLUSTER") != std::string::npos ? std::vector{cluster_catalog, node_catalog}
                                                   : std::vector<std::string_view>{};
}

std::string argument_case(const Command& command, const Catalog& catalog) {
  std::vector<std::string> options{"--help"};
  std::vector<std::string> words;
  bool takes_files = false;
  for (const Option& option : options_of(command)) {
    if (option.name.starts_with('-')) {
      options.push_back(option.name);
      continue;
    }
    takes_files = takes_files || option.choices.empty();
    words.insert(words.end(), option.choices.begin(), option.choices.end());
    for (const std::string_view folder : folders_of_argument(option.name)) {
      std::ranges::move(catalog.names(folder), std::back_inserter(words));
    }
  }
  return fmt::format("      {}) options='{}' words='{}' files='{}' ;;\n", command.name, word_list(options),
                     word_list(words), takes_files ? "yes" : "");
}

std::string value_cases(const Command& command) {
  std::string cases;
  for (const Option& option : options_of(command)) {
    if (!option.value.empty() && !option.value.starts_with("KEY=")) {
      cases += fmt::format("      '{} {}') words='{}' files='{}' ;;\n", command.name, option.name,
                           word_list(option.choices), option.value == "FILE" ? "yes" : "");
    }
  }
  return cases;
}

Report run_completion_command(Invocation& invocation) {
  std::vector<std::string> names;
  std::vector<std::string> gpu_commands;
  std::string arguments;
  std::string values;
  for (const Command& command : terminal_commands()) {
    names.push_back(command.name);
    if (std::ranges::find(command.options, "GPU", &Option::name) != command.options.end()) {
      gpu_commands.push_back(command.name);
    }
    arguments += argument_case(command, invocation.catalog());
    values += value_cases(command);
  }
  const std::string script = fmt::format(
      completion_script, fmt::arg("commands", word_list(names)), fmt::arg("arguments", arguments),
      fmt::arg("values", values), fmt::arg("keys", settable_keys("")),
      fmt::arg("gpu_commands", word_list(gpu_commands)), fmt::arg("gpu_keys", settable_keys("cluster.node.gpu.")));
  return {.json = {{"bash", script}}, .verbatim = script};
}

}  // namespace

Command completion_command() {
  return {.name = "completion",
          .summary = "Print a script that completes commands, options, presets and keys in bash",
          .example = "fabricsim completion",
          .run = run_completion_command};
}

}  // namespace fabricsim
