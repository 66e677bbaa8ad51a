#pragma once

#include <bit>
#include <cstdint>

namespace fabricsim {

/// 64 bits that stand for a thing and its neighbours. Sums of digests stand for multisets.
using Digest = std::uint64_t;

/// The finaliser of SplitMix64.
constexpr Digest scramble(Digest value) {
  value += 0x9E3779B97F4A7C15U;
  value = (value ^ (value >> 30U)) * 0xBF58476D1CE4E5B9U;
  value = (value ^ (value >> 27U)) * 0x94D049BB133111EBU;
  return value ^ (value >> 31U);
}

constexpr Digest digest(Digest a, Digest b) { return scramble(scramble(a) + b); }

constexpr Digest bits_of(double number) { return std::bit_cast<Digest>(number); }

}  // namespace fabricsim
