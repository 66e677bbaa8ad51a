#include "cli/arguments.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "commands/commands.hpp"
#include "core/text.hpp"

namespace fabricsim {
namespace {

bool is_positional(const Option& option) { return !option.name.starts_with('-'); }

void declare(CLI::App& parser, const Option& option) {
  if (!is_positional(option) && option.value.empty()) {
    parser.add_flag(option.name, option.help)->disable_flag_override();
    return;
  }
  CLI::Option* declared =
      parser.add_option(option.name, option.help)->type_name(option.value)->required(option.required);
  if (option.repeats) {
    declared->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    if (is_positional(option)) {
      declared->expected(1, -1)->allow_extra_args();
    }
  }
}

void refuse_unknown_words(const std::vector<Command>& commands, const std::vector<std::string>& words) {
  if (words.empty() || words[0].starts_with('-')) {
    return;
  }
  const Command& command = command_named(commands, words[0]);
  std::vector<std::string> known{"--help"};
  for (const Option& option : options_of(command)) {
    if (!is_positional(option)) {
      known.push_back(option.name);
    }
  }
  for (auto word = words.begin(); word != words.end() && *word != "--"; ++word) {
    const std::string flag = word->substr(0, word->find('='));
    if (flag.starts_with("--") && std::find(known.begin(), known.end(), flag) == known.end()) {
      throw InputError(fmt::format("{} has no option {}; {}", command.name, in_quotes(flag), suggestion(flag, known)));
    }
  }
}

}  // namespace

std::vector<Command> terminal_commands() {
  std::vector<Command> commands = all_commands();
  commands.insert(commands.begin(), ui_command());
  commands.push_back(completion_command());
  return commands;
}

std::vector<Option> options_of(const Command& command) {
  std::vector<Option> options = command.options;
  if (command.name == ui_command().name) {
    return options;
  }
  options.push_back({.name = "--json", .help = "Print one JSON object, in base units"});
  options.push_back({.name = "--output", .value = "FILE", .help = "Write the result there, whole or not at all"});
  return options;
}

CommandLine parse_arguments(const std::vector<Command>& commands, std::vector<std::string> words) {
  refuse_unknown_words(commands, words);
  CLI::App program("fabricsim simulates GPU clusters: collectives, kernels and whole training steps.", "fabricsim");
  program.set_version_flag("--version", "fabricsim " FABRICSIM_VERSION);
  program.require_subcommand(1);
  program.footer("Run 'fabricsim COMMAND --help' for a command's options and an example.");
  for (const Command& command : commands) {
    CLI::App* parser = program.add_subcommand(command.name, command.summary)->group("Commands");
    parser->footer("Example:\n  " + command.example);
    for (const Option& option : options_of(command)) {
      declare(*parser, option);
    }
  }
  if (words.empty()) {
    throw InputError("a command is needed\n\n" + program.help());
  }
  const std::string first = words[0];
  CommandLine line{.arguments = {.words = words}};
  std::reverse(words.begin(), words.end());
  try {
    program.parse(words);
  } catch (const CLI::CallForHelp&) {
    return {.help = program.help()};
  } catch (const CLI::CallForVersion& version) {
    return {.help = std::string(version.what()) + "\n"};
  } catch (const CLI::ParseError& error) {
    throw InputError(
        fmt::format("{}; see 'fabricsim {}--help'", error.what(), first.starts_with('-') ? "" : first + " "));
  }

  const CLI::App* parser = program.get_subcommands().front();
  line.command = &command_named(commands, parser->get_name());
  for (const Option& option : options_of(*line.command)) {
    if (const CLI::Option* given = parser->get_option(option.name); given->count() > 0) {
      line.arguments.values[option.name] = given->results();
    }
  }
  return line;
}

}  // namespace fabricsim
