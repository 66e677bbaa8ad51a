#include <cmath>

#include "commands/command.hpp"
#include "core/format.hpp"
#include "core/limits.hpp"
#include "report/collective/collective_charts.hpp"
#include "report/collective/collective_report.hpp"
#include "report/collective/nccl_tests_log.hpp"
#include "report/search/layout_json.hpp"
#include "study/analysis/cluster_cautions.hpp"

namespace fabricsim {
namespace {

std::vector<Bytes> parse_collective_sizes(std::string_view text) {
  constexpr Bytes largest{1e18};
  const std::vector<std::string> pieces = split(text, ',');
  if (pieces.empty() || std::ssize(pieces) > limits::collective_sizes) {
    throw InputError(
        fmt::format("give from 1 to {} sizes, as in 1KiB,1MiB,1GiB", with_commas(limits::collective_sizes)));
  }
  std::vector<Bytes> sizes;
  for (const std::string& piece : pieces) {
    sizes.emplace_back(std::ceil(parse_quantity<Bytes>(piece).value()));
    if (sizes.back() > largest) {
      throw InputError(fmt::format("{} is too large; the most is {}", in_quotes(piece), exact_text(largest)));
    }
  }
  return sizes;
}

Report run_collective_command(Invocation& invocation) {
  Collective collective;
  std::vector<Bytes> sizes = parse_collective_sizes("1KiB,8KiB,64KiB,512KiB,4MiB,32MiB,256MiB,1GiB,8GiB");
  std::vector<Rank> ranks;
  if (invocation.has("--op")) {
    collective.operation = invocation.parsed("--op", parse_enum<Operation>);
  }
  if (invocation.has("--algorithm")) {
    collective.algorithm = invocation.parsed("--algorithm", parse_enum<Algorithm>);
  }
  if (invocation.has("--protocol") && !same_name(invocation.text("--protocol"), "auto")) {
    collective.protocol = invocation.parsed("--protocol", parse_enum<Protocol>);
  }
  if (invocation.has("--sizes")) {
    sizes = invocation.parsed("--sizes", parse_collective_sizes);
  }
  if (invocation.has("--ranks")) {
    ranks = invocation.parsed("--ranks", parse_index_list).indices;
  }
  const Fabric fabric(invocation.scenario(invocation.text("CLUSTER")).cluster);
  const Folding folding = invocation.has("--exact") ? Folding::exact : Folding::folded;
  const CollectiveRun run = run_collective(fabric, ranks, collective, sizes, folding, invocation.progress());
  Report report = collective_report(fabric, run);
  add_cautions(report, cluster_cautions(fabric));
  if (invocation.has("--log")) {
    report.verbatim = nccl_tests_log(fabric, ranks, run);
  }
  if (invocation.has("--html")) {
    report.charts = chart::collective_charts(fabric, ranks, collective, run);
  }
  return report;
}

}  // namespace

Command collective_command() {
  return {
      .name = "collective",
      .summary = "Predict what nccl-tests would print",
      .example = "fabricsim collective dgx-h100 --set cluster.nodes=4 --op all-reduce --sizes 1KiB,1MiB,1GiB",
      .options =
          {{.name = "CLUSTER", .help = "A YAML file, or a node or cluster preset", .required = true},
           {.name = "--op",
            .value = "OP",
            .help = join(all_names<Operation>(), ", ") + "; all-reduce by default",
            .choices = all_names<Operation>()},
           {.name = "--sizes", .value = "LIST", .help = "Buffer sizes as nccl-tests counts them: 1KiB,1MiB,1GiB"},
           {.name = "--algorithm",
            .value = "A",
            .help = join(all_names<Algorithm>(), ", "),
            .choices = all_names<Algorithm>()},
           {.name = "--protocol",
            .value = "P",
            .help = "auto, " + join(all_names<Protocol>(), ", "),
            .choices = all_names<Protocol>()},
           {.name = "--ranks", .value = "LIST", .help = "The GPUs that take part, such as 0-3,8,16; all by default"},
           {.name = "--exact", .help = "Simulate every link, with no folding"},
           {.name = "--log", .help = "Print it as nccl-tests does, in the form that calibrate reads"},
           set_option(),
           csv_option(),
           html_option()},
      .run = run_collective_command};
}

}  // namespace fabricsim
