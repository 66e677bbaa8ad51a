#include "report/gpu/kernel_report.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/format.hpp"

namespace fabricsim {
namespace {

/// Past this many, the kernels get a line each and no explanation.
constexpr std::size_t most_explained_kernels = 4;

std::string resource_label(Resource resource) {
  constexpr std::array labels{
      "math",           "shared memory bandwidth", "L2 bandwidth",   "last-level cache bandwidth",
      "DRAM bandwidth", "loads in flight",         "fill and drain", "launch"};
  return labels.at(static_cast<std::size_t>(resource));
}

/// The share of the last wave's places that hold a block.
double last_wave_fill(const Gpu& gpu, const Grid& grid) {
  const double places = static_cast<double>(gpu.sms) * grid.blocks_per_sm;
  return std::clamp(grid.blocks / places - (grid.waves - 1), 0.0, 1.0);
}

Json timed_kernel_json(const Gpu& gpu, const TimedKernel& kernel) {
  const KernelEstimate& estimate = kernel.estimate;
  const Grid& grid = estimate.grid;
  Json json{{"spec", kernel.spec},
            {"time_s", estimate.time.value()},
            {"flops", estimate.flops.value()},
            {"bytes", estimate.bytes.value()},
            {"bound", name_of(bound(estimate))},
            {"bottleneck", name_of(bottleneck(estimate))},
            {"occupancy", grid.occupancy},
            {"waves", grid.waves},
            {"last_wave_fill", last_wave_fill(gpu, grid)},
            {"algorithm", grid.algorithm},
            {"launches", estimate.launches},
            {"blocks", grid.blocks},
            {"threads_per_block", grid.threads_per_block},
            {"blocks_per_sm", grid.blocks_per_sm},
            {"occupancy_limit", name_of(grid.limit)},
            {"clock_hz", estimate.clock.value()},
            {"power_limited", estimate.power_limited}};
  if (grid.tile.m > 0) {
    json["tile"] = {{"m", grid.tile.m}, {"n", grid.tile.n}, {"k", grid.tile.k}};
    json["split_k"] = grid.split_k;
  }
  for (const Resource resource : all_values<Resource>()) {
    json["resources_s"][std::string(name_of(resource))] = estimate.resources[resource].value();
  }
  return json;
}

std::string kernel_rates(const KernelEstimate& estimate) {
  const std::string bandwidth = human(estimate.bytes / estimate.time);
  return estimate.flops > Flops() ? human(estimate.flops / estimate.time) + " and " + bandwidth : bandwidth;
}

std::string whole_number_text(double count) {
  return count < 1e15 ? with_commas(std::llround(count)) : human_count(count);
}

Facts kernel_facts(const Gpu& gpu, const TimedKernel& kernel) {
  const KernelEstimate& estimate = kernel.estimate;
  const Grid& grid = estimate.grid;
  Facts facts{.title = kernel.spec};
  facts.lines.emplace_back("Time", fmt::format("{}, at {}", human(estimate.time), kernel_rates(estimate)));
  facts.lines.emplace_back("Work",
                           fmt::format("{}, and {} to and from memory", human(estimate.flops), human(estimate.bytes)));
  facts.lines.emplace_back(
      "Algorithm",
      fmt::format("{}{}", grid.algorithm,
                  estimate.launches > 1 ? fmt::format(" (the longest of {} launches)", estimate.launches) : ""));
  if (grid.tile.m > 0) {
    facts.lines.emplace_back(
        "Tile", fmt::format("{} x {} x {}{}", grid.tile.m, grid.tile.n, grid.tile.k,
                            grid.split_k > 1 ? fmt::format(", with the sum split {} ways", grid.split_k) : ""));
  }
  facts.lines.emplace_back(
      "Blocks", fmt::format("{} of {}; an SM holds {}, limited by its {}", whole_number_text(grid.blocks),
                            counted(grid.threads_per_block, "thread"), grid.blocks_per_sm, name_of(grid.limit)));
  facts.lines.emplace_back("Occupancy", percent(grid.occupancy) + " of a busy SM's warp slots");
  facts.lines.emplace_back("Waves", fmt::format("{} on {}, the last {} full", whole_number_text(grid.waves),
                                                counted(gpu.sms, "SM"), percent(last_wave_fill(gpu, grid))));
  facts.lines.emplace_back(
      "Clock",
      human(estimate.clock) + (estimate.power_limited ? ", held down by the limit of " + human(gpu.power) : ""));
  return facts;
}

Table kernel_resource_table(const KernelEstimate& estimate) {
  Table table{.header = {"Resource", "Time alone", "Of the kernel's"}};
  for (const Resource resource : all_values<Resource>()) {
    if (const Seconds time = estimate.resources[resource]; time > Seconds()) {
      table.rows.push_back({resource_label(resource), human(time), percent(time / estimate.time)});
    }
  }
  return table;
}

Table kernel_summary_table(const std::vector<TimedKernel>& kernels) {
  Table table{.header = {"Kernel", "Time", "Math", "Memory", "Limited by"}};
  for (const auto& [spec, estimate] : kernels) {
    table.rows.push_back({spec, human(estimate.time), human(estimate.flops / estimate.time),
                          human(estimate.bytes / estimate.time), resource_label(bottleneck(estimate))});
  }
  return table;
}

std::string kernel_answer(const std::vector<TimedKernel>& kernels) {
  if (kernels.size() == 1) {
    const KernelEstimate& estimate = kernels.front().estimate;
    return fmt::format("It takes {}, and is {}-bound: the limit is {}.", human(estimate.time), name_of(bound(estimate)),
                       resource_label(bottleneck(estimate)));
  }
  Seconds total;
  for (const TimedKernel& kernel : kernels) {
    total += kernel.estimate.time;
  }
  return fmt::format("The {} take {}, one after another.", counted(std::ssize(kernels), "kernel"), human(total));
}

}  // namespace

Report kernel_report(const Gpu& gpu, const std::vector<TimedKernel>& kernels) {
  Report report{.title = fmt::format("{} on {}", kernels.size() == 1 ? "A kernel" : "Kernels", gpu.name),
                .answer = kernel_answer(kernels),
                .json = {{"gpu", gpu.name}, {"results", Json::array()}}};
  if (kernels.size() > 1) {
    report.blocks.emplace_back(kernel_summary_table(kernels));
  }
  for (const TimedKernel& kernel : kernels) {
    report.json["results"].push_back(timed_kernel_json(gpu, kernel));
    if (kernels.size() <= most_explained_kernels) {
      report.blocks.emplace_back(kernel_facts(gpu, kernel));
      report.blocks.emplace_back(kernel_resource_table(kernel.estimate));
    }
  }
  return report;
}

}  // namespace fabricsim
