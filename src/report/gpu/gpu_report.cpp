#include "report/gpu/gpu_report.hpp"

#include <fmt/core.h>

#include "core/format.hpp"
#include "gpu/datasheet.hpp"
#include "gpu/figures.hpp"
#include "gpu/kernels/estimate.hpp"

namespace fabricsim {
namespace {

KernelEstimate large_gemm(const Gpu& gpu, Precision precision) {
  return estimate(gpu, Gemm{large_gemm_edge, large_gemm_edge, large_gemm_edge, precision});
}

std::string level_label(const Level& level, const Gpu& gpu) {
  const std::map<std::string, std::string> labels{
      {"l1", "L1 and shared memory"},
      {"l2", "L2"},
      {"last_level", "Last-level cache"},
      {"dram", "DRAM"},
      {"nvlink", fmt::format("{} x {}, one way", gpu.nvlink.links, gpu.nvlink.kind)},
      {"network_ports", "Network ports, one way"},
      {"c2c", "NVLink-C2C, one way"},
      {"pcie", fmt::format("PCIe {} x16, one way", gpu.pcie_generation)}};
  return labels.at(level.name);
}

Json gpu_totals_json(const Gpu& gpu) {
  Json json{{"name", gpu.name}, {"architecture", gpu.architecture}, {"sms", gpu.sms}, {"clock_hz", gpu.clock.value()}};
  for (const Precision precision : precisions(gpu)) {
    json["peak_flops_per_s"][std::string(name_of(precision))] = peak_flops(gpu, precision).value();
  }
  json["memory_bytes"] = gpu.memory.size.value();
  json["memory_bandwidth_bytes_per_s"] = gpu.memory.bandwidth.value();
  json["nvlink_total_bytes_per_s"] = gpu.nvlink.total.value();
  json["network_ports_bytes_per_s"] = gpu.network_ports.value();
  json["second_hand"] = !gpu.evidence.second_hand.empty();
  json["power_w"] = gpu.power.value();
  json["die_area_mm2"] = gpu.die_area_mm2;
  json["data_center"] = gpu.data_center;
  json["tpp"] = tpp(gpu);
  return json;
}

Facts gpu_hierarchy_facts(const Gpu& gpu) {
  const Sm& sm = gpu.sm;
  Facts facts{
      .title = "Hierarchy",
      .lines = {{"SMs", fmt::format("{} in {} and {}", gpu.sms, counted(ceil_div(gpu.sms, gpu.sms_per_tpc), "TPC"),
                                    counted(gpu.gpcs, "GPC"))},
                {"Clock", human(gpu.clock) + (gpu.tensor_clock ? "; tensor cores " + human(*gpu.tensor_clock) : "")},
                {"Each SM", fmt::format("{}, {} of {} threads, {} of registers, {} of shared memory",
                                        counted(sm.schedulers, "scheduler"), counted(sm.warps, "warp"), sm.warp_size,
                                        human(sm.registers), human(sm.shared_memory))},
                {"Operand staging", std::string(name_of(sm.staging)) +
                                        (sm.cluster > 1 ? fmt::format(", in clusters of {} blocks", sm.cluster) : "")},
                {"2:4 sparsity", sm.sparsity ? "yes" : "no"},
                {"Power limit", human(gpu.power)},
                {"TPP", human(tpp(gpu)) +
                            (gpu.die_area_mm2 > 0 ? fmt::format(", on {} mm^2", human(gpu.die_area_mm2)) : "")}}};
  if (gpu.mig.slice_sms > 0 && !gpu.mig.profiles.empty()) {
    facts.lines.emplace_back("MIG profiles", join(gpu.mig.profiles, ", "));
  }
  return facts;
}

void add_gpu_math(const Gpu& gpu, Report& report) {
  Table table{.title = "Math, dense",
              .header = {"Precision", "Units", "Peak", "Large GEMM", "Its clock", "Vector peak"}};
  for (const Precision precision : precisions(gpu)) {
    const std::string name(name_of(precision));
    const KernelEstimate gemm = large_gemm(gpu, precision);
    table.rows.push_back({name, math_unit(gpu, precision).tensor ? "tensor" : "vector",
                          human(peak_flops(gpu, precision)), human(gemm.flops / gemm.time), human(gemm.clock), ""});
    if (gpu.sm.vector.contains(precision) && gpu.sm.vector.at(precision) > 0) {
      const FlopRate vector_peak = vector_unit(gpu, precision).rate * gpu.sms;
      table.rows.back().back() = human(vector_peak);
      report.json["vector_peak_flops_per_s"][name] = vector_peak.value();
    }
    report.json["gemm_flops_per_s"][name] = (gemm.flops / gemm.time).value();
    report.json["sustained_clock_hz"][name] = gemm.clock.value();
  }
  report.blocks.emplace_back(std::move(table));
}

void add_gpu_levels(const Gpu& gpu, Report& report) {
  std::vector<Precision> shown{Precision::fp64, Precision::fp32};
  if (usual_precision(gpu) != Precision::fp32) {
    shown.push_back(usual_precision(gpu));
  }
  std::erase_if(shown, [&](Precision precision) { return !supports(gpu, precision); });
  Table table{.title = "Memory and links, and the FLOPs that each element loaded from there must feed",
              .header = {"Level", "Size", "Bandwidth", "Latency"}};
  for (const Precision precision : shown) {
    table.header.emplace_back(name_of(precision));
  }
  for (const Level& level : memory_levels(gpu)) {
    const bool is_link = level.size == Bytes();
    table.rows.push_back({level_label(level, gpu), is_link ? "" : human(level.size), human(level.bandwidth),
                          is_link ? "" : human(level.latency)});
    Json& json = report.json["levels"][level.name];
    json["bandwidth_bytes_per_s"] = level.bandwidth.value();
    if (!is_link) {
      json["size_bytes"] = level.size.value();
      json["latency_s"] = level.latency.value();
    }
    for (const Precision precision : shown) {
      const double intensity = compute_intensity(gpu, level.bandwidth, precision);
      table.rows.back().push_back(human(intensity));
      json["compute_intensity"][std::string(name_of(precision))] = intensity;
    }
  }
  report.blocks.emplace_back(std::move(table));
}

void add_gpu_concurrency(const Gpu& gpu, Report& report) {
  const Concurrency need = concurrency(gpu);
  const double intensity = compute_intensity(gpu, gpu.memory.bandwidth);
  report.blocks.emplace_back(Facts{
      .title = "Keeping DRAM busy, with 8 bytes in flight for each thread",
      .lines = {{"Bytes in flight", with_commas(std::llround(need.bytes_in_flight.value())) + " (bandwidth x latency)"},
                {"One thread uses", fmt::format("{:.2g}% of the bandwidth", 100 * need.bandwidth_share_of_thread)},
                {"Threads to saturate", with_commas(std::llround(need.threads_to_saturate))},
                {"Concurrent threads", with_commas(concurrent_threads(gpu))},
                {"Thread ratio", fmt::format("{:.2g} (threads held over threads needed)", need.thread_ratio)},
                {"Compute intensity", human(intensity) + " fp32 FLOPs for each 4-byte load"}}});
  report.json["concurrent_threads"] = concurrent_threads(gpu);
  report.json["bytes_in_flight"] = need.bytes_in_flight.value();
  report.json["bandwidth_share_of_thread"] = need.bandwidth_share_of_thread;
  report.json["threads_to_saturate"] = need.threads_to_saturate;
  report.json["thread_ratio"] = need.thread_ratio;
  report.json["compute_intensity"] = intensity;
}

}  // namespace

Report gpu_report(const Gpu& gpu) {
  const Precision precision = usual_precision(gpu);
  const KernelEstimate gemm = large_gemm(gpu, precision);
  Report report{
      .title = gpu.architecture.empty() ? gpu.name : fmt::format("{} ({})", gpu.name, gpu.architecture),
      .answer = fmt::format("A large {} GEMM sustains {} of a peak of {}, beside {} of memory at {}.",
                            name_of(precision), human(gemm.flops / gemm.time), human(peak_flops(gpu, precision)),
                            human(gpu.memory.size), human(gpu.memory.bandwidth)),
      .blocks = {gpu_hierarchy_facts(gpu)},
      .json = gpu_totals_json(gpu)};
  add_gpu_concurrency(gpu, report);
  add_gpu_math(gpu, report);
  add_gpu_levels(gpu, report);
  report.json["mig_profiles"] = gpu.mig.slice_sms > 0 ? gpu.mig.profiles : std::vector<std::string>();
  return report;
}

Report gpu_catalog_report(const std::vector<Gpu>& gpus) {
  Report report{.title = "GPU catalog",
                .answer = counted(std::ssize(gpus), "GPU") + "; `fabricsim gpu NAME` describes one."};
  Table table{
      .title = "Peak rates are dense TFLOP/s; NVLink sums both directions; * has second-hand figures",
      .header = {"GPU", "Architecture", "SMs", "fp32", "16-bit", "fp8", "Memory", "Bandwidth", "NVLink", "Power"}};
  Json& results = report.json["results"] = Json::array();
  for (const Gpu& gpu : gpus) {
    const auto peak = [&](Precision precision) {
      return supports(gpu, precision) ? human(peak_flops(gpu, precision).value() / 1e12) : "";
    };
    table.rows.push_back({gpu.name + (gpu.evidence.second_hand.empty() ? "" : "*"), gpu.architecture,
                          std::to_string(gpu.sms), peak(Precision::fp32),
                          peak(usual_precision(gpu) == Precision::bf16 ? Precision::bf16 : Precision::fp16),
                          peak(Precision::fp8), human(gpu.memory.size), human(gpu.memory.bandwidth),
                          gpu.nvlink.total > Bandwidth() ? human(gpu.nvlink.total) : "", human(gpu.power)});
    results.push_back(gpu_totals_json(gpu));
  }
  report.blocks.emplace_back(std::move(table));
  return report;
}

}  // namespace fabricsim
