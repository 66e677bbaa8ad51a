#include "report/design/design_report.hpp"

#include <fmt/core.h>

#include "core/argument.hpp"
#include "core/format.hpp"
#include "report/design/designed_job.hpp"
#include "report/search/campaign_json.hpp"
#include "report/search/layout_json.hpp"
#include "report/serving/search/served_json.hpp"
#include "report/topology/parts_report.hpp"

namespace fabricsim {
namespace {

/// The row's network and its layout: with these the job gives the row's figures.
template <class Row>
KeyValues settings_of(const Row& row, const Origins& origins) {
  KeyValues settings = row.settings;
  std::ranges::copy(layout_settings(row.job, origins), std::back_inserter(settings));
  return settings;
}

template <class Row>
Json design_row_json(const Row& row, const Origins& origins) {
  Json json{{"network", network_phrase(row.offer)},
            {"network_cost_usd", row.offer.usd},
            {"network_power_w", row.offer.power.value()},
            {"settings", Json::object()}};
  for (const auto& [key, text] : settings_of(row, origins)) {
    const Json number = Json::parse(text, nullptr, /*allow_exceptions=*/false);
    json["settings"][key] = number.is_number() ? number : Json(text);
  }
  if constexpr (std::is_same_v<Row, DesignRow>) {
    json.update(layout_json(row.job, origins));
  } else {
    json.update(served_json(row.job, origins));
  }
  return json;
}

template <class Study>
std::string design_answer(const Study& study) {
  const auto& choice = study.frontier[study.choice];
  const auto& own = study.own.value();
  std::string lead =
      fmt::format("The cheapest network within {:g}% of the fastest is {}: {} for {}.", 100 * nearly_fastest,
                  network_phrase(choice.offer), dollars(choice.offer.usd), designed_job(choice.job).phrase);
  if (!choice.offer.design) {
    return lead;
  }
  return fmt::format("{} The job's own costs {}, for {}.", lead, dollars(own.offer.usd), designed_job(own.job).phrase);
}

template <class Study>
Table frontier_table(const Study& study) {
  const DesignedJob fastest = designed_job(study.frontier.back().job);
  Table table{fmt::format("Each network that is clearly faster than all cheaper ones ({})", fastest.legend),
              {"#", "network", "cost", "power", fastest.title, "slower", "layout"}};
  const auto add = [&](const auto& row, const std::string& place) {
    const DesignedJob job = designed_job(row.job);
    table.rows.push_back({place, network_phrase(row.offer), dollars(row.offer.usd), human(row.offer.power), job.cell,
                          &row == &study.frontier.back() ? "" : signed_percent(job.pace / fastest.pace), job.layout});
  };
  bool has_own = false;
  for (std::size_t index = 0; index < study.frontier.size(); ++index) {
    add(study.frontier[index], fmt::format("{}{}", index + 1, index == study.choice ? "*" : ""));
    has_own = has_own || !study.frontier[index].offer.design;
  }
  if (!has_own) {
    add(study.own.value(), "");
  }
  return table;
}

template <class Study>
Listing settings_listing(const Study& study, const Origins& origins) {
  std::vector<std::string> lines;
  for (const auto& [key, text] : settings_of(study.frontier[study.choice], origins)) {
    // A list holds quotes and brackets, which a shell would take for its own.
    const std::string_view quote = text.starts_with('[') ? "'" : "";
    lines.push_back(fmt::format("{0} {3}{1}={2}{3}", argument("set"), key, text, quote));
  }
  return {fmt::format("To simulate row {}, or to list its parts with `topology`", study.choice + 1),
          join(lines, " \\\n") + "\n"};
}

void explain_miss(Report& report, const std::optional<NearMiss>& miss, const Origins& /*origins*/) {
  report.answer = near_miss_sentence(miss);
  report.json["closest"] = near_miss_json(miss);
}

void explain_miss(Report& report, const Shortfall& shortfall, const Origins& origins) {
  report.answer = shortfall_sentence(shortfall);
  report.json["fits"] = shortfall.closest.has_value();
  report.json["closest"] = shortfall_json(shortfall, origins);
}

template <class Study>
Report report_of_design(const Scenario& scenario, const Study& study) {
  const Origins& origins = *scenario.origins;
  Report report{.title = fmt::format("Networks for {} on {}", model_name(scenario), cluster_phrase(scenario.cluster)),
                .json = {{"fits", !study.frontier.empty()}, {"results", Json::array()}}};
  if (study.frontier.empty()) {
    explain_miss(report, study.near_miss, origins);
    return report;
  }
  const auto& choice = study.frontier[study.choice];
  report.answer = design_answer(study);
  report.blocks = {
      frontier_table(study),
      Facts{.lines = {{"Bottleneck", designed_job(choice.job).bottleneck},
                      {"Prices", price_source(scenario.operations) + ". Set prices.parts to use your own quotes."},
                      {"Searched",
                       fmt::format("{}; bounds left {} to try with the best layouts so far, and {} to plan anew",
                                   counted(study.networks, "network"), with_commas(study.tried),
                                   with_commas(study.planned))}}},
      settings_listing(study, origins)};
  for (const auto& row : study.frontier) {
    report.json["results"].push_back(design_row_json(row, origins));
    report.json["results"].back()["recommended"] = &row == &choice;
  }
  report.json["recommended"] = design_row_json(choice, origins);
  report.json["prices"] = price_source(scenario.operations);
  report.json["own"] = design_row_json(study.own.value(), origins);
  report.json["searched"] = {{"networks", study.networks}, {"tried", study.tried}, {"planned", study.planned}};
  add_cautions(report, designed_job(choice.job).cautions);
  if (scenario.cluster.placement.kind == JobPlacement::Kind::packed && choice.offer.design &&
      can_block(with_defaults(with_network(scenario.cluster, *choice.offer.design)))) {
    add_cautions(report, {"This network is chosen for one job on nodes in order. Where a scheduler will hand out any "
                          "nodes, design again with placement=scattered."});
  }
  if (!scenario.cluster.degraded.empty()) {
    add_cautions(report, {"New networks are tried on a healthy cluster; only the job's own keeps cluster.degraded."});
  }
  return report;
}

}  // namespace

std::string network_phrase(const Offer& offer) {
  if (!offer.design) {
    return "the job's own";
  }
  const NetworkDesign& design = *offer.design;
  return fmt::format("{}, {} x {:g} Gb/s{}{}", name_of(design.shape.topology), design.nic.nics,
                     8 * (design.nic.speed / gigabyte_per_second), design.shape.description(),
                     design.nic.sharp ? ", SHARP" : "");
}

Report design_report(const Scenario& scenario, const DesignStudy& study) { return report_of_design(scenario, study); }

Report design_report(const Scenario& scenario, const ServingDesign& study) { return report_of_design(scenario, study); }

}  // namespace fabricsim
