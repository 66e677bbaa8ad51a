#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "core/enum_names.hpp"

namespace fabricsim {

enum class Degree { tensor, context, data, pipeline };
constexpr auto names_of(Degree /*tag*/) { return std::array{"tp", "cp", "dp", "pp"}; }

/// Which ranks are neighbours: the innermost degree comes first.
using RankOrder = std::array<Degree, 4>;

inline constexpr RankOrder pipeline_outermost{Degree::tensor, Degree::context, Degree::data, Degree::pipeline};
inline constexpr RankOrder data_outermost{Degree::tensor, Degree::context, Degree::pipeline, Degree::data};

/// Reads "tp-cp-pp-dp". As in Megatron-LM, `ep` may stand before `dp`, from which it is carved. `tp` and `cp` may be
/// left out, and are then innermost.
std::optional<RankOrder> parse_order(std::string_view text);

std::string order_text(const RankOrder& order);

}  // namespace fabricsim
