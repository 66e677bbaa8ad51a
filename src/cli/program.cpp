#include "cli/program.hpp"

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <csignal>
#include <filesystem>
#include <map>

#include "cli/arguments.hpp"
#include "cli/correction_notices.hpp"
#include "cli/output.hpp"
#include "cli/provenance.hpp"
#include "report/render/data_renderers.hpp"
#include "report/render/text_renderer.hpp"

namespace fabricsim {
namespace {

std::string rendered(const Report& report, const Invocation& invocation) {
  if (invocation.has("--json")) {
    return render_json(report);
  }
  if (invocation.has("--csv")) {
    return render_csv(report);
  }
  return render_text(report, !invocation.has("--output") && wants_colour());
}

/// Before any long work.
void check_files_to_write(const Invocation& invocation) {
  std::map<std::filesystem::path, std::string> writers;
  for (const std::string option : {"--output", "--html", "--trace"}) {
    if (!invocation.has(option)) {
      continue;
    }
    const std::string file = invocation.text(option);
    check_writable(file);
    const auto [first, is_new] = writers.try_emplace(std::filesystem::absolute(file).lexically_normal(), option);
    if (std::error_code missing; !is_new && !std::filesystem::is_other(file, missing)) {
      throw InputError(option, "names the same file as " + first->second + "; give each its own");
    }
  }
}

void run_command(const Command& command, Invocation& invocation, const std::vector<std::string>& words) {
  if (invocation.has("--json") && invocation.has("--csv")) {
    throw InputError("--json and --csv exclude each other; keep one");
  }
  check_files_to_write(invocation);
  Report report;
  try {
    report = command.run(invocation);
    add_correction_notices(report, invocation);
  } catch (const InputError& error) {
    throw invocation.located(error);
  }
  if (invocation.has("--html")) {
    write_file(invocation.text("--html"), render_html(report, provenance_of(invocation, words)));
  }
  if (invocation.has("--output")) {
    write_file(invocation.text("--output"), rendered(report, invocation));
  } else {
    write_standard_output(rendered(report, invocation));
  }
}

}  // namespace

int run_program(const std::vector<std::string>& words) {
  // A closed pipe or a file size limit is then an error of `write`, and gets a message.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  spdlog::set_default_logger(
      std::make_shared<spdlog::logger>("fabricsim", std::make_shared<spdlog::sinks::stderr_sink_mt>()));
  spdlog::set_pattern("%n: %l: %v");
  try {
    const std::vector<Command> commands = all_commands();
    CommandLine line = parse_arguments(commands, words);
    if (line.command == nullptr) {
      write_standard_output(line.help);
    } else {
      Invocation invocation(std::move(line.arguments));
      run_command(*line.command, invocation, words);
    }
    return 0;
  } catch (const InputError& error) {
    spdlog::error("{}", error.what());
    return 2;
  } catch (const std::bad_alloc&) {
    spdlog::error("out of memory; simulate a smaller scenario, or give the program more");
  } catch (const std::exception& error) {
    spdlog::error("{}", error.what());
  }
  return 1;
}

}  // namespace fabricsim
