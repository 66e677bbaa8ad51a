#pragma once

#include <map>
#include <string>
#include <vector>

#include "report/report.hpp"
#include "study/sweep/sweep.hpp"

// A sweep's rows are kept as JSON from the moment that they end, so that a resumed or merged sweep is made of the
// same bytes as one that ran through. docs/sweeps.md describes the stored formats.
namespace fabricsim {

/// What tells one sweep, and one shard of it, from another.
struct SweepIdentity {
  std::string fingerprint;  ///< of the program's version, the job and the values
  std::vector<Axis> axes;
  Shard shard;
};

/// Finished rows, by their index in the whole sweep.
struct SweepResult {
  SweepIdentity identity;
  std::map<Count, Json> rows;
};

Json sweep_row_json(const std::vector<Axis>& axes, const SweepRow& row);
/// Whether stored JSON has what a row must.
bool is_sweep_row(const Json& row);

Report sweep_report(const SweepResult& sweep);

/// The head of a stored file. `format` is `fabricsim-sweep` or `fabricsim-sweep-journal`.
Json sweep_header(const std::string& format, const SweepIdentity& identity);
/// Throws an InputError, located in `file`, for anything but a header of that format and of a known version.
SweepIdentity read_sweep_header(const Json& header, const std::string& format, const std::string& file);

/// From the JSON of `sweep_report`.
SweepResult read_sweep(const std::string& text, const std::string& file);

/// Throws unless the shards, by their files' names, are all of one sweep, each once.
SweepResult merge_shards(std::vector<std::pair<std::string, SweepResult>> shards);

}  // namespace fabricsim
