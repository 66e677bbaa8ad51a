#include "study/export/export_control.hpp"

#include <algorithm>

#include "core/limits.hpp"
#include "study/search/plan.hpp"
#include "study/search/size_search.hpp"

namespace fabricsim {
namespace {

std::vector<ExportClass> strictest_classes(const std::vector<ExportFigures>& kinds,
                                           const std::vector<ExportRule>& rules) {
  std::vector<ExportClass> strictest = classify(kinds.front(), rules);
  for (const ExportFigures& kind : kinds) {
    const std::vector<ExportClass> classes = classify(kind, rules);
    for (std::size_t index = 0; index < rules.size(); ++index) {
      if (classes[index].controlled && !strictest[index].controlled) {
        strictest[index] = classes[index];
      }
    }
  }
  return strictest;
}

void run_and_replan(RestrictedJob& row, const Scenario& scenario, const std::vector<ExportRule>& rules,
                    const SearchOptions& options, const Workers& workers) {
  row.figures = export_figures(scenario.cluster);
  row.classes = strictest_classes(row.figures, rules);
  Plan planned = plan(scenario, options, 1, workers);
  row.own = std::move(planned.own);
  if (!planned.rows.empty()) {
    row.replanned = campaign_of(Fabric(scenario.cluster), std::move(planned.rows.front()), scenario.operations);
  }
}

std::optional<Count> extra_gpus_for(const RestrictedJob& row, const Scenario& scenario, Pace wanted,
                                    const std::vector<ExportRule>& rules, const SearchOptions& options,
                                    const Workers& workers) {
  constexpr double rounding = 1 + 1e-9;
  if (row.replanned && pace_of(row.replanned->job) <= rounding * wanted) {
    return 0;
  }
  if (!scenario.cluster.groups.empty() || scenario.cluster.placement.kind == JobPlacement::Kind::listed) {
    return std::nullopt;
  }
  const Count gpus = usable_gpus(scenario.cluster);
  SizeSearch search(scenario, options, static_cast<int>(std::min(most_growth * gpus, limits::gpus)), workers);
  const std::optional<Campaign> larger = search.smallest(
      scenario.cluster.nodes + 1, [&](int) { return rounding * wanted; }, [](const Campaign&) { return true; },
      workers);
  if (!larger) {
    return std::nullopt;
  }
  const Cluster cluster = search.cluster_of(static_cast<int>(larger->upkeep.nodes));
  for (const ExportClass& verdict : strictest_classes(export_figures(cluster), rules)) {
    if (verdict.rule == row.restriction.rule && verdict.controlled) {
      return std::nullopt;
    }
  }
  return larger->upkeep.gpus - gpus;
}

}  // namespace

std::vector<Restriction> compliant_restrictions(const Cluster& cluster, const std::vector<ExportRule>& rules,
                                                std::size_t first) {
  std::vector<Restriction> restrictions;
  for (auto rule = rules.begin() + static_cast<std::ptrdiff_t>(first); rule != rules.end(); ++rule) {
    for (const Caps& caps : compliant_caps(cluster, {rules.begin(), rule + 1})) {
      const std::string cuts = describe(caps);
      restrictions.push_back({rule->name + ": " + (cuts.empty() ? "as it is" : cuts), caps, std::nullopt, rule->name});
    }
  }
  return restrictions;
}

ExportStudy export_control(const Scenario& scenario, const std::vector<Restriction>& restrictions,
                           std::vector<ExportRule> rules, const SearchOptions& options, const Workers& workers) {
  require_model(scenario);
  // A default batch would otherwise follow the size of each cluster.
  Scenario job = scenario;
  job.workload.training = LayoutSpace(job.cluster, workload_of(job.workload), options, 1).job().training;

  const std::size_t pieces = restrictions.size() + 1;
  ExportStudy study{.rules = std::move(rules), .baseline = {.restriction = {.label = "as it is"}, .extra_gpus = 0}};
  run_and_replan(study.baseline, job, study.rules, options, workers.piece(0, pieces));
  for (const Restriction& restriction : restrictions) {
    RestrictedJob& row = study.rows.emplace_back(RestrictedJob{.restriction = restriction});
    const Workers piece = workers.piece(study.rows.size(), pieces);
    try {
      Scenario restricted = job;
      restricted.cluster =
          capped(restriction.gpu ? with_gpu(job.cluster, *restriction.gpu) : job.cluster, restriction.caps);
      run_and_replan(row, restricted, study.rules, options, piece.part(0, 0.5));
      if (study.baseline.replanned) {
        const Pace wanted = pace_of(study.baseline.replanned->job);
        row.extra_gpus = extra_gpus_for(row, restricted, wanted, study.rules, options, piece.part(0.5, 1));
      }
    } catch (const InputError& error) {
      row.error = error.key().empty() ? error.problem() : error.key() + ": " + error.problem();
    }
  }
  return study;
}

}  // namespace fabricsim
