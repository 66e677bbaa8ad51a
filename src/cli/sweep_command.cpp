#include <spdlog/spdlog.h>

#include <cctype>
#include <filesystem>

#include "cli/output.hpp"
#include "cli/study_options.hpp"
#include "cli/sweep_journal.hpp"
#include "core/format.hpp"
#include "input/text_file.hpp"
#include "report/render/data_renderers.hpp"
#include "report/render/text_renderer.hpp"
#include "report/sweep/sweep_charts.hpp"

namespace fabricsim {
namespace {

constexpr const char* vary_flag = "--vary";

/// Reads the job with `--set`, and then some values of `--vary`.
class VariedJob {
 public:
  explicit VariedJob(const Invocation& invocation)
      : catalog_(invocation.catalog()), source_(invocation.text("JOB")), settings_(invocation.settings()) {}

  Scenario with(const std::vector<Axis>& axes, const std::vector<std::string>& values) const {
    std::vector<Setting> settings = settings_;
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
      settings.push_back({axes[axis].key, values[axis], vary_flag});
    }
    return read_scenario(catalog_, source_, settings);
  }

 private:
  const Catalog& catalog_;
  std::string source_;
  std::vector<Setting> settings_;
};

std::vector<Axis> axes_of(const Invocation& invocation) {
  std::vector<Axis> axes;
  for (const std::string& text : invocation.texts(vary_flag)) {
    const Setting setting = parse_setting(text, vary_flag);
    axes.push_back(
        {setting.key, invocation.parsed(vary_flag, [&](const std::string&) { return parse_values(setting.value); })});
  }
  return axes;
}

/// The axis's values, and what the presets and files that they name hold. An axis of which no value can be read, as
/// with a misspelt key, is an error of the command and not of every row.
std::string contents_of(const Axis& axis, const VariedJob& job) {
  constexpr int most_refused = 1000;
  std::string contents = axis.key;
  std::optional<InputError> refusal;
  bool any_reads = false;
  int refused = 0;
  for (const std::string& value : axis.values) {
    contents += '\n' + value;
    const bool is_number = std::isdigit(static_cast<unsigned char>(value[0])) != 0 &&
                           value.find('/') == std::string::npos && !value.ends_with("ml");
    if (is_number && (any_reads || refused > most_refused)) {
      continue;
    }
    try {
      contents += fingerprint_of(job.with({{axis.key}}, {value}));
      any_reads = true;
    } catch (const InputError& error) {
      // A key that is missing may come with another axis.
      any_reads = any_reads || error.problem().starts_with("missing");
      refusal = refusal.value_or(error);
      ++refused;
    }
  }
  if (!any_reads && refusal) {
    throw InputError(*refusal);
  }
  return contents + '\n';
}

SweepIdentity identity_of(Invocation& invocation, const VariedJob& job) {
  SweepIdentity identity{.axes = axes_of(invocation)};
  row_count(identity.axes);
  if (invocation.has("--shard")) {
    identity.shard = invocation.parsed("--shard", parse_shard);
  }
  std::string contents = FABRICSIM_VERSION + fingerprint_of(invocation.scenario(invocation.text("JOB")));
  for (const Axis& axis : identity.axes) {
    contents += contents_of(axis, job);
  }
  identity.fingerprint = fingerprint_of(contents);
  return identity;
}

/// A device or a pipe has no folder to keep a journal in.
bool keeps_journal(const Invocation& invocation) {
  const std::string file = invocation.text("--output");
  std::error_code missing;
  return !file.empty() && !file.starts_with("/dev/") && !std::filesystem::is_other(file, missing);
}

Report charted_sweep_report(const Invocation& invocation, const SweepResult& sweep) {
  Report report = sweep_report(sweep);
  if (invocation.has("--html")) {
    report.charts = chart::sweep_charts(sweep);
  }
  return report;
}

Report run_sweep_command(Invocation& invocation) {
  const VariedJob job(invocation);
  SweepResult sweep{identity_of(invocation, job)};
  const std::vector<Axis>& axes = sweep.identity.axes;
  const Workers workers = study_workers(invocation, "sweep");
  std::vector<Count> rows = rows_of(sweep.identity.shard, row_count(axes));
  std::optional<SweepJournal> journal;
  if (keeps_journal(invocation)) {
    journal.emplace(invocation.text("--output") + ".journal", sweep);
  }
  if (!sweep.rows.empty()) {
    spdlog::info("resuming after {} of {}", with_commas(std::ssize(sweep.rows)), counted(std::ssize(rows), "row"));
    std::erase_if(rows, [&](Count row) { return sweep.rows.contains(row); });
  }
  if (journal && sweep.identity.shard.count > 1 && !invocation.has("--json")) {
    spdlog::warn("`merge` reads only shards that were written with --json");
  }
  const auto keep = [&](const SweepRow& row) {
    const Json& json = sweep.rows[row.index] = sweep_row_json(axes, row);
    if (journal) {
      journal->add(row.index, json);
    }
  };
  run_sweep(
      axes, rows, [&](const std::vector<std::string>& values) { return job.with(axes, values); }, keep, workers);

  Report report = charted_sweep_report(invocation, sweep);
  if (journal) {
    // The journal may go only when the result is on disk.
    write_file(invocation.text("--output"),
               invocation.has("--json") ? render_json(report)
                                        : (invocation.has("--csv") ? render_csv(report) : render_text(report, false)));
    journal->remove();
  }
  return report;
}

Report run_merge_command(Invocation& invocation) {
  constexpr Count largest_shard = Count{8} << 30;
  std::vector<std::pair<std::string, SweepResult>> shards;
  for (const std::string& file : invocation.texts("SHARD")) {
    shards.emplace_back(file, read_sweep(read_bytes(file, largest_shard), file));
  }
  return charted_sweep_report(invocation, merge_shards(std::move(shards)));
}

}  // namespace

Command sweep_command() {
  return {
      .name = "sweep",
      .summary = "Simulate every combination of some values; with --output, it resumes after a kill",
      .example = "fabricsim sweep llama-3-70b --vary cluster.nodes=32..256:x2 --vary training.precision=bf16,fp8",
      .options = {job_option(),
                  {.name = vary_flag,
                   .value = "KEY=VALUES",
                   .help = "A list such as 8,16,32, or a range such as 1..8 or 8..512:x2",
                   .required = true,
                   .repeats = true},
                  {.name = "--shard", .value = "I/N", .help = "Run only every Nth row, from row I; I counts from 0"},
                  set_option(),
                  threads_option(),
                  csv_option(),
                  html_option()},
      .run = run_sweep_command};
}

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
