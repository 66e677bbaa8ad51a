#include "commands/command.hpp"
#include "report/render/data_renderers.hpp"
#include "report/scenario/scenario_reference.hpp"
#include "report/scenario/scenario_schema.hpp"

namespace fabricsim {
namespace {

Report run_schema_command(Invocation& invocation) {
  if (invocation.has("--markdown") && invocation.has("--json")) {
    throw InputError("--json and --markdown exclude each other; keep one");
  }
  const KeyOutline outline = scenario_outline();
  Report report{
      .json = scenario_schema(outline, [&](const std::string& folder) { return invocation.catalog().names(folder); })};
  report.verbatim = invocation.has("--markdown") ? scenario_reference(outline) : render_json(report);
  return report;
}

}  // namespace

Command schema_command() {
  return {.name = "schema",
          .summary = "Print the JSON Schema of scenario files, for editors",
          .example = "fabricsim schema",
          .options = {{.name = "--markdown", .help = "Print the reference of every key in its place"}},
          .run = run_schema_command};
}

}  // namespace fabricsim
