#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "commands/context.hpp"
#include "input/scenario_reader.hpp"
#include "report/report.hpp"

namespace fabricsim {

struct Option {
  std::string name;   ///< `--sizes`, or `JOB` for a positional argument
  std::string value;  ///< its placeholder in the help, such as `LIST`; empty for a flag or a positional argument
  std::string help;
  bool required = false;
  bool repeats = false;
  std::vector<std::string> choices;  ///< that shell completion offers
  /// With the value `FOLDER`, there are several, each named NAME/FILE.
  bool attaches = false;  ///< `--NAME FILE` asks for the attachment NAME, which a front writes there
};

/// What a command was given.
struct Arguments {
  std::map<std::string, std::vector<std::string>> values;  ///< by the option's name
  std::vector<std::string> words;                          ///< as they were typed, for a page to quote

  bool has(const std::string& option) const { return values.contains(option); }
  /// The option's value; empty where it was not given.
  std::string text(const std::string& option) const;
  std::vector<std::string> texts(const std::string& option) const;
};

/// One run of a command: its arguments, its context, and the readers that honour `--set`.
class Invocation : public Arguments {
 public:
  Invocation(Arguments arguments, const Context& context);

  /// `parse(text(option))`, whose errors then name the option.
  template <class Parse>
  auto parsed(const std::string& option, Parse parse) const {
    try {
      return parse(text(option));
    } catch (const InputError& error) {
      throw InputError(option, error.problem());
    }
  }

  const Context& context() const { return context_; }
  const Catalog& catalog() const { return context_.catalog; }
  const Progress& progress() const { return context_.progress; }
  void warn(const std::string& text) const;
  std::vector<Setting> settings() const;

  /// A job or cluster file, or a preset's name, with `--set` applied. Later errors are located in it.
  Scenario scenario(const std::string& source) { return scenario(source, settings()); }
  Scenario scenario(const std::string& source, const std::vector<Setting>& changes);
  /// Those with which a scenario was read.
  const std::vector<Setting>& settings_of(const std::string& source) const { return changes_.at(source); }
  /// Those that `scenario` has read, by their source.
  const std::map<std::string, Scenario>& scenarios() const { return scenarios_; }

  /// A GPU's file or preset, or a MIG slice of one.
  Gpu gpu(const std::string& source, const std::vector<Setting>& changes = {});
  /// A cluster or a node to set beside a scenario's, so without `--set`.
  Cluster cluster(const std::string& source);
  /// Those that `gpu` and `cluster` have read, by their source, and then those of the scenarios, with none.
  std::vector<std::pair<std::string, Gpu>> gpus() const;

  /// The error with the file and line of its key, where it lacks them, and with its options named.
  InputError located(const InputError& error) const;

 private:
  const Context& context_;
  std::shared_ptr<const Origins> origins_;
  std::map<std::string, Scenario> scenarios_;
  std::map<std::string, std::vector<Setting>> changes_;
  std::vector<std::pair<std::string, Gpu>> gpus_;
};

/// Help and shell completion are made from this. `run` touches nothing but its invocation.
struct Command {
  std::string name;
  std::string summary;
  std::string example;
  std::vector<Option> options;
  Report (*run)(Invocation&) = nullptr;
};

// Options that several commands share, and that a front acts on.
Option set_option();
Option csv_option();
/// The command then adds `charts` to its report.
Option html_option();

/// The text of a study, with each `argument` that it speaks of as the option that gives it.
std::string with_options_named(std::string text);

}  // namespace fabricsim
