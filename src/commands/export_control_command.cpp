#include <fmt/core.h>

#include <algorithm>

#include "commands/common/study_options.hpp"
#include "input/gpu_reader.hpp"
#include "report/export/export_charts.hpp"
#include "report/export/export_report.hpp"
#include "report/search/layout_json.hpp"
#include "scenario/keys/cluster_keys.hpp"
#include "study/sweep/sweep.hpp"

namespace fabricsim {
namespace {

Bandwidth parse_rate_cap(const std::string& text) {
  const auto rate = parse_quantity<Bandwidth>(text);
  if (rate < Bandwidth(slowest_link) || rate > Bandwidth(fastest_link)) {
    throw InputError(in_quotes(text) + " is not from 1 kB/s to 10 PB/s; write one such as 400GB/s");
  }
  return rate;
}

double parse_tpp_cap(const std::string& text) {
  constexpr double largest = 1e12;
  const double cap = parse_number(text);
  if (cap < 1 || cap > largest) {
    throw InputError(in_quotes(text) + " is not from 1 to 1e12; write one such as 4800");
  }
  return cap;
}

/// One restriction for each value of the option.
template <class Restrict>
void add_restrictions(std::vector<Restriction>& all, const Invocation& invocation, const std::string& option,
                      Restrict restrict) {
  constexpr std::size_t most_rows = 256;
  if (!invocation.has(option)) {
    return;
  }
  invocation.parsed(option, [&](const std::string& list) {
    for (const std::string& value : parse_values(list)) {
      if (all.size() == most_rows) {
        throw InputError(fmt::format("makes more than {} rows, each of which is a search; give fewer", most_rows));
      }
      Restriction& restriction = all.emplace_back(restrict(value));
      restriction.label = restriction.gpu ? restriction.gpu->name : describe(restriction.caps);
    }
  });
}

std::vector<Restriction> restrictions_of(const Invocation& invocation) {
  using Text = const std::string&;
  std::vector<Restriction> all;
  add_restrictions(all, invocation, "--caps",
                   [](Text cap) { return Restriction{.caps = {.nvlink = parse_rate_cap(cap)}}; });
  add_restrictions(all, invocation, "--nic-caps",
                   [](Text cap) { return Restriction{.caps = {.nic = parse_rate_cap(cap)}}; });
  add_restrictions(all, invocation, "--memory-caps",
                   [](Text cap) { return Restriction{.caps = {.memory = parse_rate_cap(cap)}}; });
  add_restrictions(all, invocation, "--tpp-caps",
                   [](Text cap) { return Restriction{.caps = {.tpp = parse_tpp_cap(cap)}}; });
  add_restrictions(all, invocation, "--gpus",
                   [&](Text name) { return Restriction{.gpu = read_gpu(invocation.catalog(), name)}; });
  if (all.empty() && !invocation.has("--rules")) {
    for (const double rate : {600, 400, 200}) {
      const Caps caps{.nvlink = rate * gigabyte_per_second};
      all.push_back({describe(caps), caps});
    }
  }
  return all;
}

Report run_export_control_command(Invocation& invocation) {
  std::vector<Restriction> restrictions = restrictions_of(invocation);
  const SearchOptions options = search_options(invocation);
  const std::size_t in_force = read_export_rules(invocation.catalog()).size();
  const std::vector<ExportRule> rules = read_export_rules(invocation.catalog(), invocation.text("--rules"));
  const Scenario scenario = invocation.scenario(invocation.text("JOB"));
  const std::vector<Restriction> designs = compliant_restrictions(scenario.cluster, rules, in_force);
  restrictions.insert(restrictions.end(), designs.begin(), designs.end());

  const ExportStudy study = export_control(scenario, restrictions, rules, options, study_workers(invocation));
  Report report = export_report(scenario, study);
  if (invocation.has("--html")) {
    report.charts = chart::export_charts(study);
  }
  for (std::size_t index = in_force; index < rules.size(); ++index) {
    const std::string& name = rules[index].name;
    if (std::none_of(designs.begin(), designs.end(), [&](const Restriction& one) { return one.rule == name; })) {
      add_cautions(report, {fmt::format("No cut of TPP, NVLink, memory bandwidth, NICs or nodes gets past {}.", name)});
    }
  }
  return report;
}

}  // namespace

Command export_control_command() {
  return {.name = "export-control",
          .summary = "Find what each cap on a GPU costs, and how export rules class it",
          .example = "fabricsim export-control llama-3-70b --caps 900GB/s,600GB/s,400GB/s",
          .options = with_search_options(
              {job_option(),
               {.name = "--caps",
                .value = "LIST",
                .help = "NVLink caps, both directions summed; by default 600, 400 and 200 GB/s"},
               {.name = "--nic-caps", .value = "LIST", .help = "Caps on each NIC, such as 200Gb/s"},
               {.name = "--memory-caps", .value = "LIST", .help = "Caps on memory bandwidth, such as 1400GB/s"},
               {.name = "--tpp-caps", .value = "LIST", .help = "Caps on total processing performance, such as 4800"},
               {.name = "--gpus", .value = "LIST", .help = "GPUs to put in the job's nodes, such as h800-sxm,h20"},
               {.name = "--rules", .value = "FILE", .help = "Proposed rules: derive the clusters that comply"}}),
          .run = run_export_control_command};
}

}  // namespace fabricsim
