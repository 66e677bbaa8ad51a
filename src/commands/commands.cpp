#include "commands/commands.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "commands/common/correction_notices.hpp"
#include "commands/common/provenance.hpp"
#include "commands/common/sources.hpp"
#include "core/text.hpp"
#include "report/gpu/chip_notices.hpp"
#include "report/render/figures/figures.hpp"

namespace fabricsim {
namespace {

/// Whatever makes a page has charts.
std::vector<Command> with_figures(std::vector<Command> commands) {
  for (Command& command : commands) {
    if (const auto page = std::ranges::find(command.options, "--html", &Option::name); page != command.options.end()) {
      command.options.insert(page + 1, {.name = "--svg",
                                        .value = "FOLDER",
                                        .help = "Also write each chart there as SVG and CSV, with a note to cite",
                                        .attaches = true});
    }
  }
  return commands;
}

void attach_pictures(Report& report, const Invocation& invocation, bool wants_page) {
  Provenance provenance = provenance_of(invocation);
  if (wants_page) {
    report.attachments["html"] = render_html(report, provenance);
  }
  if (invocation.has("--svg")) {
    provenance.sources = sources_of(invocation);
    for (auto& [name, content] : render_figures(report, provenance)) {
      report.attachments["svg/" + name] = std::move(content);
    }
  }
}

}  // namespace

// Declares the function that a command's file defines, and calls it.
#define FABRICSIM_COMMAND(describe) \
  [] {                              \
    extern Command describe();      \
    return describe();              \
  }()

const std::vector<Command>& all_commands() {
  // clang-format off
  static const std::vector<Command> commands = with_figures({
      FABRICSIM_COMMAND(simulate_command),
      FABRICSIM_COMMAND(plan_command),
      FABRICSIM_COMMAND(size_command),
      FABRICSIM_COMMAND(design_command),
      FABRICSIM_COMMAND(compare_command),
      FABRICSIM_COMMAND(export_control_command),
      FABRICSIM_COMMAND(sweep_command),
      FABRICSIM_COMMAND(merge_command),
      FABRICSIM_COMMAND(collective_command),
      FABRICSIM_COMMAND(kernel_command),
      FABRICSIM_COMMAND(gpu_command),
      FABRICSIM_COMMAND(topology_command),
      FABRICSIM_COMMAND(import_command),
      FABRICSIM_COMMAND(calibrate_command),
      FABRICSIM_COMMAND(diagnose_command),
      FABRICSIM_COMMAND(show_command),
      FABRICSIM_COMMAND(presets_command),
      FABRICSIM_COMMAND(schema_command),
  });
  // clang-format on
  return commands;
}

const Command& command_named(const std::vector<Command>& commands, std::string_view name) {
  std::vector<std::string> known;
  for (const Command& command : commands) {
    if (command.name == name) {
      return command;
    }
    known.push_back(command.name);
  }
  throw InputError(fmt::format("{} is not a command; {}", in_quotes(name), suggestion(name, known)));
}

Report run_command(const Command& command, Arguments arguments, const Context& context) {
  context.progress.check();
  // A command makes its charts when it is asked for a page.
  const bool wants_page = arguments.has("--html");
  if (arguments.has("--svg")) {
    arguments.values.try_emplace("--html");
  }
  Invocation invocation(std::move(arguments), context);
  try {
    Report report = command.run(invocation);
    add_correction_notices(report, invocation);
    // An answer with no title is a document, such as a scenario.
    for (const auto& [source, gpu] : report.title.empty() ? decltype(invocation.gpus())() : invocation.gpus()) {
      add_chip_notices(report, gpu);
    }
    for (Block& block : report.blocks) {
      if (auto* paragraph = std::get_if<Paragraph>(&block)) {
        paragraph->text = with_options_named(paragraph->text);
      } else if (auto* listing = std::get_if<Listing>(&block)) {
        listing->text = with_options_named(listing->text);
      }
    }
    if (invocation.has("--html")) {
      attach_pictures(report, invocation, wants_page);
    }
    return report;
  } catch (const InputError& error) {
    throw invocation.located(error);
  }
}

}  // namespace fabricsim
