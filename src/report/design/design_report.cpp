#include "report/design/design_report.hpp"

#include <fmt/core.h>

#include "core/argument.hpp"
#include "core/format.hpp"
#include "report/search/campaign_json.hpp"
#include "report/search/layout_json.hpp"
#include "report/topology/parts_report.hpp"

namespace fabricsim {
namespace {

void add_flattened(KeyValues& settings, const std::string& key, const Json& value) {
  if (!value.is_object()) {
    settings.emplace_back(key, value.is_string() ? value.get<std::string>() : value.dump());
    return;
  }
  for (const auto& [name, inner] : value.items()) {
    add_flattened(settings, join({key, name}, "."), inner);
  }
}

Json design_row_json(const DesignRow& row, const Origins& origins) {
  Json json{{"network", network_phrase(row.offer)},
            {"network_cost_usd", row.offer.usd},
            {"network_power_w", row.offer.power.value()},
            {"settings", Json::object()}};
  for (const auto& [key, text] : settings_of(row, origins)) {
    const Json number = Json::parse(text, nullptr, /*allow_exceptions=*/false);
    json["settings"][key] = number.is_number() ? number : Json(text);
  }
  json.update(layout_json(row.job, origins));
  return json;
}

std::string design_answer(const DesignStudy& study) {
  const DesignRow& choice = study.frontier[study.choice];
  const DesignRow& own = study.own.value();
  const std::string lead =
      fmt::format("The cheapest network within {:g}% of the fastest is {}: {} for a step of {}.", 100 * nearly_fastest,
                  network_phrase(choice.offer), dollars(choice.offer.usd), human(choice.job.step_time));
  if (!choice.offer.design) {
    return lead;
  }
  return fmt::format("{} The job's own costs {}, for a step of {}.", lead, dollars(own.offer.usd),
                     human(own.job.step_time));
}

Table frontier_table(const DesignStudy& study) {
  Table table{fmt::format("Each network that is clearly faster than all cheaper ones ({})", layout_legend),
              {"#", "network", "cost", "power", "step", "slower", "layout"}};
  const Pace fastest = pace_of(study.frontier.back().job);
  const auto add = [&](const DesignRow& row, const std::string& place) {
    table.rows.push_back(
        {place, network_phrase(row.offer), dollars(row.offer.usd), human(row.offer.power), human(row.job.step_time),
         &row == &study.frontier.back() ? "" : signed_percent(pace_of(row.job) / fastest), short_layout(row.job)});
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

Listing settings_listing(const DesignStudy& study, const Origins& origins) {
  std::vector<std::string> lines;
  for (const auto& [key, text] : settings_of(study.frontier[study.choice], origins)) {
    // A list holds quotes and brackets, which a shell would take for its own.
    const std::string_view quote = text.starts_with('[') ? "'" : "";
    lines.push_back(fmt::format("{0} {3}{1}={2}{3}", argument("set"), key, text, quote));
  }
  return {fmt::format("To simulate row {}, or to list its parts with `topology`", study.choice + 1),
          join(lines, " \\\n") + "\n"};
}

}  // namespace

KeyValues settings_of(const DesignRow& row, const Origins& origins) {
  // What the job says of its training stays, so only the layout needs setting.
  Origins of_layout;
  if (origins.contains("training.parallel.order")) {
    of_layout["training.parallel.order"] = {};
  }
  const Json layout = training_json(row.job, of_layout);
  KeyValues settings = row.settings;
  add_flattened(settings, "training", layout);
  // Except for those keys of its own layout that this one leaves open.
  const Training& training = row.job.training.value().training;
  for (const auto& [key, is_open] : {std::pair{"training.parallel.shard", !layout["parallel"].contains("shard")},
                                     {"training.parallel.expert_tensor", !layout["parallel"].contains("expert_tensor")},
                                     {"training.stage_layers", training.stage_layers.empty()},
                                     {"training.recompute_modules", training.recompute_modules.empty()},
                                     {"training.recompute_layers", !training.recompute_layers}}) {
    if (is_open && origins.contains(key)) {
      settings.emplace_back(key, "null");
    }
  }
  if (origins.contains("training.schedule")) {
    settings.emplace_back("training.schedule", name_of(training.schedule.value()));
  }
  return settings;
}

std::string network_phrase(const Offer& offer) {
  if (!offer.design) {
    return "the job's own";
  }
  const NetworkDesign& design = *offer.design;
  return fmt::format("{}, {} x {:g} Gb/s{}{}", name_of(design.shape.topology), design.nic.nics,
                     8 * (design.nic.speed / gigabyte_per_second), design.shape.description(),
                     design.nic.sharp ? ", SHARP" : "");
}

Report design_report(const Scenario& scenario, const DesignStudy& study) {
  const Origins& origins = *scenario.origins;
  Report report{.title = fmt::format("Networks for {} on {}", model_name(scenario), cluster_phrase(scenario.cluster)),
                .json = {{"fits", !study.frontier.empty()}, {"results", Json::array()}}};
  if (study.frontier.empty()) {
    report.answer = near_miss_sentence(study.near_miss);
    report.json["closest"] = near_miss_json(study.near_miss);
    return report;
  }
  const DesignRow& choice = study.frontier[study.choice];
  report.answer = design_answer(study);
  report.blocks = {
      frontier_table(study),
      Facts{.lines = {{"Bottleneck", choice.job.bottleneck},
                      {"Prices", price_source(scenario.operations) + ". Set prices.parts to use your own quotes."},
                      {"Searched",
                       fmt::format("{}; bounds left {} to try with the best layouts so far, and {} to plan anew",
                                   counted(study.networks, "network"), with_commas(study.tried),
                                   with_commas(study.planned))}}},
      settings_listing(study, origins)};
  for (const DesignRow& row : study.frontier) {
    report.json["results"].push_back(design_row_json(row, origins));
    report.json["results"].back()["recommended"] = &row == &choice;
  }
  report.json["recommended"] = design_row_json(choice, origins);
  report.json["prices"] = price_source(scenario.operations);
  report.json["own"] = design_row_json(study.own.value(), origins);
  report.json["searched"] = {{"networks", study.networks}, {"tried", study.tried}, {"planned", study.planned}};
  add_cautions(report, choice.job.training.value().cautions);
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

}  // namespace fabricsim
