#pragma once

#include <functional>
#include <string_view>

#include "gpu/gpu.hpp"

namespace fabricsim {

/// Whether a dotted key of a GPU still has the typical chip's value.
using IsTypical = std::function<bool(std::string_view)>;

/// Turns `gpu.datasheet` into rates of the SM and an energy for each FLOP. What is typical is scaled to the chip's math
/// and memory, and listed in `evidence.assumed`. Errors name keys of the GPU.
void apply_datasheet(Gpu& gpu, const IsTypical& is_typical);

/// Vector units that are cut along with the tensor cores stay at this share of their rate, so GEMMs stay where they
/// were.
inline constexpr double under_tensor_rate = 0.999;

/// bf16, or else fp16, or else fp32.
Precision usual_precision(const Gpu& gpu);

/// What a long run of large GEMMs gets.
FlopRate large_gemm_rate(const Gpu& gpu, Precision precision);
inline constexpr Count large_gemm_edge = 16384;

}  // namespace fabricsim
