#include "commands/command.hpp"
#include "commands/common/document_json.hpp"
#include "input/scenario_writer.hpp"
#include "study/filled_scenario.hpp"

namespace fabricsim {
namespace {

Report run_show_command(Invocation& invocation) {
  const WrittenOut written =
      written_out(filled_scenario(invocation.scenario(invocation.text("JOB")), invocation.progress()));
  return {.json = document_json(written.document), .verbatim = written.yaml()};
}

}  // namespace

Command show_command() {
  return {.name = "show",
          .summary = "Print a scenario as YAML, with every preset and default filled in",
          .example = "fabricsim show llama-3-70b --set cluster.nodes=128",
          .options = {{.name = "JOB", .help = "A job's or a cluster's YAML file, or a preset", .required = true},
                      set_option()},
          .run = run_show_command};
}

}  // namespace fabricsim
