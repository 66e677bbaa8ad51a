#include "study/calibration/calibration.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/argument.hpp"
#include "core/format.hpp"
#include "study/calibration/calibration_fit.hpp"
#include "study/collective/collective_study.hpp"

namespace fabricsim {
namespace {

/// From here up, bandwidth outweighs latency and the host's launches.
constexpr Bytes calibration_large_size = 16 * mebibyte;

std::vector<TimedCollective> simulated_series(const Cluster& cluster, const MeasuredSeries& series,
                                              std::span<const MeasuredTime> times) {
  std::vector<Bytes> sizes;
  for (const MeasuredTime& one : times) {
    sizes.push_back(one.size);
  }
  return run_collective(Fabric(cluster_for_run(cluster, series.nodes)), series.ranks, series.collective, sizes).results;
}

class RunReview {
 public:
  RunReview(const Cluster& cluster, const CalibrationOptions& options, ClusterCalibration& result)
      : cluster_(cluster), options_(options), result_(result) {}

  /// Adds the run to a series like it, among those to fit or those that show a fault.
  void add(const MeasuredRun& run) {
    MeasuredSeries series = placed_run(cluster_, run, options_);
    result_.most_nodes = std::max(result_.most_nodes, series.nodes);
    check_hardware(run, series);
    if (run.shares_a_thread && series.times.front().size < calibration_large_size &&
        series.times.back().size >= calibration_large_size) {
      std::erase_if(series.times, [](const MeasuredTime& one) { return one.size < calibration_large_size; });
      say(result_.notes, fmt::format("{}: sizes under {} are left out. One thread launched on several GPUs (-g), so "
                                     "they time the host; run one process for each GPU to fit latencies.",
                                     place_of(run), human(calibration_large_size)));
    }
    std::vector<MeasuredSeries>& list = shows_fault(run, series) && !options_.fits_faulty_runs ? faulty_ : series_;
    const auto like = std::ranges::find_if(list, [&](const MeasuredSeries& other) { return other.is_like(series); });
    if (like == list.end()) {
      list.push_back(std::move(series));
    } else {
      like->times.insert(like->times.end(), series.times.begin(), series.times.end());
    }
  }

  const std::vector<MeasuredSeries>& series() const { return series_; }
  const std::vector<MeasuredSeries>& faulty() const { return faulty_; }

 private:
  static std::string place_of(const MeasuredRun& run) {
    return fmt::format("{}:{}", run.location.file, run.location.line);
  }

  static void say(std::vector<std::string>& list, std::string text) {
    if (std::ranges::count(list, text) == 0) {
      list.push_back(std::move(text));
    }
  }

  void check_hardware(const MeasuredRun& run, const MeasuredSeries& series) {
    const std::string gpu = lower_case(node_groups(cluster_).front().node.gpu.name);
    if (!run.gpu.empty() && run.gpu.find(gpu.substr(0, gpu.find_first_of("- "))) == std::string::npos) {
      say(result_.warnings,
          fmt::format("{} ran on {}, but cluster.node.gpu is {}.", run.location.file, in_quotes(run.gpu), gpu));
    }
    if (series.nodes > 1 && !run.network_kind.empty() && !same_name(run.network_kind, cluster_.network.kind)) {
      say(result_.warnings,
          fmt::format("In {} NCCL used {}, but cluster.network.kind is {}. Correct the one that is wrong.",
                      run.location.file, run.network_kind, cluster_.network.kind));
    }
  }

  /// An old NCCL, NCCL_ALGO or in-switch reduction being off slows a healthy cluster to the rate of a ring.
  std::string ring_hint(MeasuredSeries series, const MeasuredTime& measured) const {
    constexpr double tolerance = 0.1;
    if (series.collective.operation != Operation::all_reduce || series.collective.algorithm != Algorithm::automatic) {
      return "";
    }
    series.collective.algorithm = Algorithm::ring;
    const Seconds ring = simulated_series(cluster_, series, {&measured, 1}).front().time;
    return std::abs(ring / measured.time - 1) < tolerance
               ? " A ring gives this rate; if NCCL ran one, add " + argument("algorithm") + " ring."
               : "";
  }

  /// Judges by the better of the two largest sizes, so that one slow iteration is no fault.
  bool shows_fault(const MeasuredRun& run, const MeasuredSeries& series) {
    constexpr double faulty_share = 2.0 / 3;
    constexpr double suspect_share = 0.85;
    const auto largest = std::span(series.times).last(std::min<std::size_t>(series.times.size(), 2));
    const std::vector<TimedCollective> expected = simulated_series(cluster_, series, largest);
    const std::size_t best = expected.front().time / largest.front().time > expected.back().time / largest.back().time
                                 ? 0
                                 : largest.size() - 1;
    const double share = expected[best].time / largest[best].time;
    const TimeRange& usual = expected[best].range;
    const bool is_usual = largest[best].time >= usual.low && largest[best].time <= usual.high;
    if (largest.back().size < calibration_large_size || expected.back().is_latency_bound || is_usual ||
        (share >= suspect_share && share <= 1 / faulty_share)) {
      return false;
    }
    const Bandwidth bus = expected[best].bus_bandwidth;
    const std::string finding =
        fmt::format("{}: {} of {} on {} reaches a bus bandwidth of {}, {} of the {} that this hardware should give.",
                    place_of(run), name_of(series.collective.operation), human(largest[best].size),
                    counted(std::ssize(series.ranks), "GPU"), human(bus * share), percent(share), human(bus)) +
        ring_hint(series, largest.back());
    const std::string_view causes =
        series.nodes > 1 ? "a NIC that is down or slow, GPUDirect RDMA off, PCIe ACS on, or NCCL on sockets"
                         : "NVLinks that are down, a PCIe link at low width, or peer access off";
    if (share > 1) {
      say(result_.warnings, finding + " Check the cluster's description: its GPU, its NICs and their speed.");
    } else if (share >= faulty_share) {
      say(result_.warnings, fmt::format("{} Before you trust the fit, rule out a fault: {}.", finding, causes));
    } else {
      say(result_.warnings,
          fmt::format("{} A rate so far below the hardware's is a fault to find, not a constant to fit. Check the "
                      "cluster's description, then look for {}.{}",
                      finding, causes,
                      options_.fits_faulty_runs ? "" : " The run is not fitted; " + argument("force") + " fits it."));
    }
    return share < faulty_share;
  }

  const Cluster& cluster_;
  const CalibrationOptions& options_;
  ClusterCalibration& result_;
  std::vector<MeasuredSeries> series_;
  std::vector<MeasuredSeries> faulty_;
};

/// Every third size is held out, from the second on.
std::vector<MeasuredSeries> part_of_sizes(std::vector<MeasuredSeries> all, bool held_out) {
  for (MeasuredSeries& series : all) {
    const std::vector<MeasuredTime> times = one_time_for_each_size(std::exchange(series.times, {}));
    for (std::size_t index = 0; index < times.size(); ++index) {
      if ((index % 3 == 1) == held_out) {
        series.times.push_back(times[index]);
      }
    }
  }
  return all;
}

/// A run across the network cannot say whether a node's insides or its NICs held it back, so each kind of run fits only
/// its own side's constants, and latencies only if it has sizes small enough to show them.
std::vector<FittedKnob> fit_what_shows(const Cluster& cluster, std::vector<CalibrationKnob> knobs,
                                       std::vector<MeasuredSeries> seen, bool of_network) {
  std::erase_if(seen, [&](const MeasuredSeries& series) { return series.crosses_network != of_network; });
  const auto shows_latency = [&](const MeasuredSeries& series) {
    return simulated_series(cluster, series, std::span(series.times).first(1)).front().is_latency_bound;
  };
  if (std::ranges::none_of(seen, shows_latency)) {
    std::erase_if(knobs, [](const CalibrationKnob& knob) { return knob.is_latency; });
  }
  return seen.empty() ? std::vector<FittedKnob>{} : fit_knobs(cluster, knobs, seen);
}

double summed_error(const Cluster& cluster, const MeasuredSeries& series) {
  const std::vector<TimedCollective> simulated = simulated_series(cluster, series, series.times);
  double sum = 0;
  for (std::size_t index = 0; index < simulated.size(); ++index) {
    sum += std::abs(simulated[index].time / series.times[index].time - 1);
  }
  return sum;
}

void score_calibration(ClusterCalibration& result, const Cluster& before, const Cluster& after,
                       const std::vector<MeasuredSeries>& held_out) {
  const auto mean = [](HeldOutError sum) {
    return HeldOutError{sum.sizes, sum.before / std::max(sum.sizes, 1), sum.after / std::max(sum.sizes, 1)};
  };
  result.series.clear();
  HeldOutError total;
  for (const MeasuredSeries& series : held_out) {
    const HeldOutError sum{static_cast<int>(series.times.size()), summed_error(before, series),
                           summed_error(after, series)};
    result.series.push_back(
        {series.collective.operation, static_cast<int>(series.ranks.size()), series.nodes, mean(sum)});
    total = {total.sizes + sum.sizes, total.before + sum.before, total.after + sum.after};
  }
  result.error = mean(total);
}

}  // namespace

std::string CalibratedConstant::text(double value) const {
  return fmt::format("{:.4g}{}{}", value, unit.empty() ? "" : " ", unit);
}

ClusterCalibration calibrate_cluster(const Cluster& cluster, const std::vector<MeasuredRun>& runs,
                                     const CalibrationOptions& options) {
  ClusterCalibration result;
  RunReview review(cluster, options, result);
  for (const MeasuredRun& run : runs) {
    try {
      review.add(run);
    } catch (const InputError& error) {
      throw error.location().file.empty() && error.key().empty() ? InputError(run.location, "", error.problem())
                                                                 : error;
    }
  }
  if (review.series().empty()) {
    score_calibration(result, cluster, cluster, part_of_sizes(review.faulty(), true));
    return result;
  }
  const std::vector<MeasuredSeries> seen = part_of_sizes(review.series(), false);
  const std::vector<MeasuredSeries> held_out = part_of_sizes(review.series(), true);
  for (const MeasuredSeries& series : seen) {
    result.fitted_sizes += static_cast<int>(series.times.size());
  }
  const double least_share = options.fits_faulty_runs ? 0.05 : 0.5;
  std::vector<FittedKnob> fitted = fit_what_shows(cluster, node_knobs(cluster, least_share), seen, false);
  const std::vector<FittedKnob> of_network =
      fit_what_shows(with_knobs(cluster, fitted), network_knobs(cluster, least_share), seen, true);
  fitted.insert(fitted.end(), of_network.begin(), of_network.end());
  if (std::ranges::all_of(seen, &MeasuredSeries::crosses_network)) {
    result.notes.emplace_back(
        "Every run crosses the network, so the constants inside a node stay; add a run on one node to fit them.");
  }
  for (auto& [knob, value] : fitted) {
    value = std::stod(fmt::format("{:.4g}", value));  // the error is that of the YAML as printed
  }
  score_calibration(result, cluster, with_knobs(cluster, fitted), held_out);
  if (result.error.after > result.error.before) {
    result.notes.push_back(fmt::format("The best fit was worse on the held-out sizes ({}), so nothing is changed.",
                                       percent(result.error.after)));
    fitted.clear();
    score_calibration(result, cluster, cluster, held_out);
  }
  for (const auto& [knob, value] : fitted) {
    result.constants.push_back({knob.key, knob.range.start, value, knob.unit});
  }
  return result;
}

}  // namespace fabricsim
