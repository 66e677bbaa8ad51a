#include "report/topology/parts_report.hpp"

#include <fmt/core.h>

#include "core/format.hpp"
#include "report/search/campaign_json.hpp"

namespace fabricsim {
namespace {

std::string part_name(const BillLine& line) {
  const std::string speed = fmt::format("{:.4g} Gb/s", line.speed.value() * 8e-9);
  if (line.kind == PartKind::network_switch) {
    return fmt::format("switch, {} x {}", with_commas(line.ports), speed);
  }
  return fmt::format("{}, {}", name_of(line.kind), speed);
}

Json part_json(const BillLine& line) {
  Json json{{"part", name_of(line.kind)},
            {"level", line.level},
            {"speed_bytes_per_s", line.speed.value()},
            {"count", line.count},
            {"each_usd", line.each.usd},
            {"cost_usd", line.usd()},
            {"power_w", line.power().value()}};
  if (line.kind == PartKind::network_switch) {
    json.update({{"ports", line.ports}, {"empty_ports", line.empty_ports}});
  }
  return json;
}

}  // namespace

Json cost_json(const Upkeep& upkeep) {
  Json json{{"network_cost_usd", upkeep.network.usd}, {"network_power_w", upkeep.network.power.value()}};
  if (upkeep.purchase_usd) {
    json["purchase_usd"] = *upkeep.purchase_usd;
  }
  if (upkeep.usd_per_hour) {
    json["cost_usd_per_hour"] = *upkeep.usd_per_hour;
  }
  return json;
}

std::string price_source(const Operations& operations) {
  const Prices& prices = operations.prices;
  std::vector<std::string> given;
  for (const auto& [key, is_given] : {std::pair{"prices.nic", prices.nic.has_value()},
                                      {"prices.switch", prices.network_switch.has_value()},
                                      {"prices.cable", prices.cable.has_value()},
                                      {"power.switch", operations.power.network_switch.has_value()}}) {
    if (is_given) {
      given.emplace_back(key);
    }
  }
  return fmt::format("{}: {}{}", prices.parts.date, prices.parts.source,
                     given.empty() ? "" : "; your " + join(given, ", ") + " in their place");
}

void add_parts(Report& report, const Upkeep& upkeep, const Operations& operations) {
  report.json["parts"] = Json::array();
  report.json.update(cost_json(upkeep));
  Table table{"Parts to buy", {"part", "level", "count", "empty ports", "each", "cost", "power"}};
  for (const BillLine& line : upkeep.network.lines) {
    report.json["parts"].push_back(part_json(line));
    table.rows.push_back({part_name(line), line.level, with_commas(line.count),
                          line.kind == PartKind::network_switch ? with_commas(line.empty_ports) : "",
                          dollars(line.each.usd), dollars(line.usd()), human(line.power())});
  }
  if (!table.rows.empty()) {
    table.rows.push_back({"the network", "", "", "", "", dollars(upkeep.network.usd), human(upkeep.network.power)});
    report.blocks.emplace_back(std::move(table));
    report.blocks.emplace_back(Paragraph{fmt::format(
        "Optics are a fibre with its two transceivers. Prices of {}. Set prices.parts to use your own quotes.",
        price_source(operations))});
    report.json["prices"] = price_source(operations);
  }
  for (const std::string& note : upkeep.inventory.notes) {
    report.blocks.emplace_back(Paragraph{note});
    report.json["notes"].push_back(note);
  }
  if (upkeep.usd_per_hour) {
    report.blocks.emplace_back(
        Paragraph{fmt::format("The whole cluster costs {}{} an hour.",
                              upkeep.purchase_usd ? dollars(*upkeep.purchase_usd) + " to buy, which is " : "",
                              dollars(*upkeep.usd_per_hour))});
  }
}

}  // namespace fabricsim
