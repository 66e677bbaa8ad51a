#include "cli/program.hpp"

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <csignal>

#include "cli/arguments.hpp"
#include "cli/attachments.hpp"
#include "cli/interrupts.hpp"
#include "cli/output.hpp"
#include "cli/progress_bar.hpp"
#include "cli/sweep_journal.hpp"
#include "cli/worker.hpp"
#include "commands/commands.hpp"
#include "report/render/data_renderers.hpp"
#include "report/render/text_renderer.hpp"

namespace fabricsim {
namespace {

std::string rendered(const Report& report, const Arguments& arguments) {
  if (arguments.has("--json")) {
    return render_json(report);
  }
  if (arguments.has("--csv")) {
    return render_csv(report);
  }
  return render_text(report, !arguments.has("--output") && wants_colour());
}

Report run_on_terminal(const Command& command, const Arguments& arguments, spdlog::logger& log, SweepStore* store) {
  const Catalog catalog;
  ProgressBar bar(command.name);
  const auto write_log = [&](Severity severity, const std::string& text) {
    bar.erase();
    log.log(severity == Severity::info ? spdlog::level::info : spdlog::level::warn, "{}", text);
  };
  return run_command(command, arguments, {catalog, write_log, Progress([&](double share) { bar.show(share); }), store});
}

void run_and_write(const Command& command, const Arguments& arguments, spdlog::logger& log) {
  if (arguments.has("--json") && arguments.has("--csv")) {
    throw InputError("--json and --csv exclude each other; keep one");
  }
  check_files_to_write(command, arguments);
  const std::string output = arguments.text("--output");
  const bool keeps_journal = SweepJournal::fits_beside(output);
  if (keeps_journal && arguments.has("--shard") && !arguments.has("--json")) {
    log.warn("`merge` reads only shards that were written with --json");
  }
  SweepJournal journal(output + ".journal");
  const Report report = run_on_terminal(command, arguments, log, keeps_journal ? &journal : nullptr);
  write_attachments(report, arguments);
  if (arguments.has("--output")) {
    write_file(output, rendered(report, arguments));
  } else {
    write_standard_output(rendered(report, arguments));
  }
  journal.remove();
}

}  // namespace

int run_program(const std::vector<std::string>& words) {
  // A closed pipe or a file size limit is then an error of `write`, and gets a message.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  clear_up_on_interrupts();
  spdlog::logger log("fabricsim", std::make_shared<spdlog::sinks::stderr_sink_mt>());
  log.set_pattern("%n: %l: %v");
  try {
    if (!words.empty() && words.front() == "worker") {
      run_worker({words.begin() + 1, words.end()});
      return 0;
    }
    const std::vector<Command> commands = terminal_commands();
    const CommandLine line = parse_arguments(commands, words);
    if (line.command == nullptr) {
      write_standard_output(line.help);
    } else {
      run_and_write(*line.command, line.arguments, log);
    }
    return 0;
  } catch (const InputError& error) {
    log.error("{}", error.what());
    return 2;
  } catch (const std::bad_alloc&) {
    log.error("out of memory; simulate a smaller scenario, or give the program more");
  } catch (const std::exception& error) {
    log.error("{}", error.what());
  }
  return 1;
}

}  // namespace fabricsim
