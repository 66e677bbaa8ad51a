#include "commands/command.hpp"
#include "input/text_file.hpp"
#include "report/sweep/sweep_charts.hpp"

namespace fabricsim {
namespace {

Report run_merge_command(Invocation& invocation) {
  constexpr Count largest_shard = Count{8} << 30;
  std::vector<std::pair<std::string, SweepResult>> shards;
  for (const std::string& file : invocation.texts("SHARD")) {
    invocation.progress().check();
    shards.emplace_back(file, read_sweep(read_bytes(file, largest_shard), file));
  }
  const SweepResult sweep = merge_shards(std::move(shards));
  Report report = sweep_report(sweep);
  if (invocation.has("--html")) {
    report.charts = chart::sweep_charts(sweep);
  }
  return report;
}

}  // namespace

Command merge_command() {
  return {.name = "merge",
          .summary = "Join the shards of a sweep, and check that none is missing",
          .example = "fabricsim merge shard-0.json shard-1.json --csv",
          .options = {{.name = "SHARD",
                       .help = "The files that sweep --shard I/N --json wrote",
                       .required = true,
                       .repeats = true},
                      csv_option(),
                      html_option()},
          .run = run_merge_command};
}

}  // namespace fabricsim
