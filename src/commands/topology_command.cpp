#include "commands/command.hpp"
#include "report/topology/fabric_charts.hpp"
#include "report/topology/topology_dot.hpp"
#include "report/topology/topology_report.hpp"

namespace fabricsim {
namespace {

Report run_topology_command(Invocation& invocation) {
  const bool draws = invocation.has("--dot");
  if (draws && (invocation.has("--json") || invocation.has("--csv"))) {
    throw InputError("--dot", "is a format of its own; leave out --json and --csv");
  }
  const Scenario scenario = invocation.scenario(invocation.text("CLUSTER"));
  const Fabric fabric(scenario.cluster);
  Report report = topology_report(fabric, scenario.operations);
  if (draws) {
    report.verbatim = topology_dot(fabric);
  }
  if (invocation.has("--html")) {
    report.charts = chart::topology_charts(fabric);
  }
  return report;
}

}  // namespace

Command topology_command() {
  return {.name = "topology",
          .summary = "Show a cluster's links, bisection bandwidth, and the parts to buy",
          .example = "fabricsim topology dgx-h100 --set cluster.nodes=128",
          .options = {{.name = "CLUSTER", .help = "A YAML file, or a node or cluster preset", .required = true},
                      {.name = "--dot", .help = "Print a drawing for Graphviz"},
                      set_option(),
                      csv_option(),
                      html_option()},
          .run = run_topology_command};
}

}  // namespace fabricsim
