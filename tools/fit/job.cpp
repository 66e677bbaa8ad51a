#include "fit/job.hpp"

#include <fmt/core.h>

#include <set>

#include "cli/output.hpp"
#include "fit/summary.hpp"

namespace fabricsim::fit {
namespace {

std::vector<Row> rows_where(std::vector<Row> rows, const std::vector<std::string>& names, bool from_them) {
  std::erase_if(rows, [&](const Row& row) { return is_from(row, names) != from_them; });
  return rows;
}

/// The sets of names to leave out, one fit for each. An empty set fits every row.
std::vector<std::vector<std::string>> folds_of(const FitJob& job, const std::vector<Row>& rows) {
  if (job.hold_out_each.empty()) {
    return {job.hold_out};
  }
  std::set<std::vector<std::string>> folds;
  for (const Row& row : rows) {
    folds.insert({job.hold_out_each == "gpu" ? row.gpu() : row.source()});
  }
  for (const std::string& joined : job.together) {
    const std::vector<std::string> names = split(joined, '+');
    check_names(rows, names);
    for (const std::string& name : names) {
      if (folds.erase({name}) == 0) {
        throw InputError("--together", fmt::format("{} comes twice, or is no {}", in_quotes(name), job.hold_out_each));
      }
    }
    folds.insert(names);
  }
  return {folds.begin(), folds.end()};
}

void check_job(const FitJob& job) {
  if (!job.hold_out_each.empty() && job.hold_out_each != "source" && job.hold_out_each != "gpu") {
    throw InputError("--hold-out-each", "must be source or gpu");
  }
  if (!job.hold_out_each.empty() && ((job.write && !job.linear) || !job.hold_out.empty())) {
    throw InputError("--hold-out-each makes many fits; leave out --hold-out, and --write unless it is --linear");
  }
  if (job.hold_out_each.empty() && (job.linear || !job.together.empty())) {
    throw InputError("--linear and --together shape the fits of --hold-out-each; give that too");
  }
  if (job.score_only && job.write) {
    throw InputError("--score fits nothing; leave out --write");
  }
  if (!job.csv.empty()) {
    check_writable(job.csv);
  }
}

}  // namespace

std::string run_job(Catalog& catalog, const FitJob& job) {
  check_job(job);
  std::vector<Row> rows = read_rows(job.data, job.table);
  check_names(rows, job.only);
  if (!job.only.empty()) {
    rows = rows_where(std::move(rows), job.only, true);
  }
  check_names(rows, job.hold_out);
  Constants constants(catalog.root(), job.table, job.constants);

  std::string text;
  std::vector<std::vector<Row>> scored_rows;  // which the points refer to
  std::vector<Point> points;
  std::vector<std::string> refusals;
  const std::vector<std::vector<std::string>> folds = folds_of(job, rows);
  const std::vector<Row> sampled = job.sample > 0 ? sample(rows, job.sample) : rows;
  std::vector<std::vector<double>> refits;
  if (job.linear && !job.score_only) {
    std::vector<std::vector<std::string>> and_none = folds;
    and_none.emplace_back();
    refits = linear_refits(catalog, constants, cases_of(job.table, sampled), and_none, job.options);
    text += constants_text(constants, refits.back()) + "\n";
  }
  for (std::size_t fold = 0; fold < folds.size(); ++fold) {
    const std::vector<std::string>& held = folds[fold];
    if (!refits.empty()) {
      constants.try_values(catalog, refits[fold]);
    } else if (!job.score_only) {
      const std::vector<Row> fitted = rows_where(sampled, held, false);
      const std::vector<double> values = fit_constants(catalog, constants, cases_of(job.table, fitted), job.options);
      if (job.hold_out_each.empty()) {
        text += constants_text(constants, values) + "\n";
      }
      if (job.write) {
        constants.write(values);
      }
    }
    const std::vector<Row>& scored = scored_rows.emplace_back(held.empty() ? rows : rows_where(rows, held, true));
    const std::vector<Point> predicted = predictions(catalog, cases_of(job.table, scored), refusals);
    points.insert(points.end(), predicted.begin(), predicted.end());
  }
  if (job.write && !refits.empty()) {
    constants.write(refits.back());
  }
  if (!job.csv.empty()) {
    write_file(job.csv, points_csv(points));
  }
  for (const std::string& refusal : refusals) {
    text += "refused: " + refusal + "\n";
  }
  const bool held_out = !job.score_only && (!job.hold_out.empty() || !job.hold_out_each.empty());
  return text + (held_out ? "Rows that were left out of the fit:\n" : "") + scores_text(points) +
         (job.hold_out_each.empty() ? "" : folds_text(points, folds)) + range_text(points);
}

}  // namespace fabricsim::fit
