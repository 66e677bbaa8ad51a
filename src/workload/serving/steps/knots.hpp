#pragma once

#include <array>
#include <bit>

#include "core/quantity.hpp"

// Kernels are timed at sizes of three binary digits (0 to 8, 10, 12, 14, 16, 20, ...), and between them times follow
// straight lines. Every multiple of a GEMM's tile up to 512 rows is among them.
namespace fabricsim::server {

constexpr Count knot_size(int knot) { return knot < 8 ? knot : Count{4 + knot % 4} << (knot / 4 - 1); }

/// The last that is no larger than the size.
constexpr int knot_below(double size) {
  const auto whole = static_cast<std::uint64_t>(size);
  const int dropped = static_cast<int>(std::bit_width(whole)) - 3;
  return static_cast<int>(dropped <= 0 ? whole : 4 * static_cast<std::uint64_t>(dropped) + (whole >> dropped));
}

struct WeightedKnot {
  int knot = 0;
  double weight = 0;
};

/// The one or two that a size lies between.
class Knots {
 public:
  explicit Knots(double size) {
    const int low = knot_below(size);
    const double share =
        (size - static_cast<double>(knot_size(low))) / static_cast<double>(knot_size(low + 1) - knot_size(low));
    knots_ = {{{low, 1 - share}, {low + 1, share}}};
  }

  const WeightedKnot* begin() const { return knots_.data(); }
  const WeightedKnot* end() const { return knots_.data() + (knots_[1].weight > 0 ? 2 : 1); }

 private:
  std::array<WeightedKnot, 2> knots_;
};

}  // namespace fabricsim::server
