#pragma once

#include <optional>

#include "core/parse.hpp"

namespace fabricsim {

/// Slow or failed parts of one kind, counted over the whole cluster. One that names no parts stands for every GPU.
struct DegradedPart {
  std::optional<IndexList> gpu;
  std::optional<IndexList> node;
  std::optional<IndexList> nvlink;
  std::optional<IndexList> nic;
  std::optional<IndexList> leaf;
  std::optional<IndexList> spine;
  std::optional<double> speed;
  std::optional<double> spread;

  /// Of the part with this number. A draw depends on nothing else, so a larger cluster keeps a smaller one's speeds.
  double speed_of(int index, Count seed) const;
  bool names_parts() const { return gpu || node || nvlink || nic || leaf || spine; }
  bool slows_gpus() const { return gpu || node || !names_parts(); }
  bool fails_gpus() const { return (gpu || node) && speed == 0; }
  bool is_drawn() const { return spread > 0; }
};

}  // namespace fabricsim
