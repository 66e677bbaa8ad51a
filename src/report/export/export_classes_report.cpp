#include <fmt/core.h>

#include "report/export/export_report.hpp"

namespace fabricsim {

void add_export_json(Json& record, const std::vector<ExportClass>& classes) {
  for (const ExportClass& verdict : classes) {
    record["export_controlled"][verdict.rule] = verdict.controlled;
    record["export_status"][verdict.rule] = fmt::format("{} ({})", verdict.outcome, verdict.test);
  }
}

void add_export_classes(Report& report, const std::vector<ExportRule>& rules, const std::vector<ExportClass>& classes) {
  constexpr const char* disclaimer = "This is not legal advice: it holds a catalog's figures against thresholds.";
  Facts facts{"Export rules, and the test that decided"};
  std::vector<std::string> citations;
  Json sources = Json::object();
  for (std::size_t index = 0; index < rules.size(); ++index) {
    const ExportRule& rule = rules[index];
    const ExportClass& verdict = classes[index];
    const bool repeats =
        index > 0 && verdict.outcome == classes[index - 1].outcome && verdict.test == classes[index - 1].test;
    const std::string label = rule.name + (rule.secondary_sources ? "*" : "");
    facts.lines.emplace_back(label, repeats ? "the same" : fmt::format("{} ({})", verdict.outcome, verdict.test));
    if (!rule.citation.empty()) {
      citations.push_back(join({label, rule.citation}, ": "));
    }
    sources[rule.name] = {{"date", rule.date},
                          {"citation", rule.citation},
                          {"secondary_sources", rule.secondary_sources},
                          {"note", rule.note}};
  }
  add_export_json(report.json, classes);
  report.json["export_rules"] = std::move(sources);
  report.json["export_disclaimer"] = disclaimer;
  report.blocks.emplace_back(std::move(facts));
  report.blocks.emplace_back(Paragraph{
      fmt::format("{} A rule marked * is known only from secondary sources. {}.", disclaimer, join(citations, "; "))});
}

}  // namespace fabricsim
