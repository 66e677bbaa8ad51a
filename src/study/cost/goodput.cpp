#include "study/cost/goodput.hpp"

#include <algorithm>
#include <cmath>

namespace fabricsim {
namespace {

/// 16-bit weights, and in 32 bits their master copy and Adam's two moments.
constexpr Bytes checkpoint_per_parameter{14};
/// Keeps the time of a run that fails faster than it restarts finite.
constexpr double least_goodput = 1e-9;

/// The interval x that loses least solves -x - ln(1 - x) = checkpoint, both as shares of the time between failures.
double best_checkpoint_interval(double checkpoint) {
  constexpr int halvings = 80;
  double low = 0;
  double high = 1;
  for (int step = 0; step < halvings; ++step) {
    const double middle = (low + high) / 2;
    (-middle - std::log1p(-middle) < checkpoint ? low : high) = middle;
  }
  return high;
}

}  // namespace

Goodput goodput_of(const Failures& failures, const Checkpoints& checkpoints, Count gpus, Count parameters) {
  const auto gpu_count = static_cast<double>(gpus);
  const Seconds mean = failures.gpu_mtbf / gpu_count;
  const Bytes size = checkpoints.size.value_or(static_cast<double>(parameters) * checkpoint_per_parameter);
  const Seconds pause = checkpoints.time.value_or(size / (gpu_count * checkpoints.bandwidth_per_gpu));
  const Seconds interval = checkpoints.interval.value_or(best_checkpoint_interval(pause / mean) * mean);

  const double running = std::exp(-(failures.restart / mean));
  const Seconds until_saved = mean * std::expm1((interval + pause) / mean);
  Goodput goodput{.useful = std::max(least_goodput, running * (interval / until_saved)),
                  .checkpointing = running * (pause / until_saved),
                  .restarting = 1 - running,
                  .between_failures = mean,
                  .checkpoint_time = pause,
                  .checkpoint_interval = interval};
  goodput.redone = std::max(0.0, running - goodput.useful - goodput.checkpointing);
  return goodput;
}

}  // namespace fabricsim
