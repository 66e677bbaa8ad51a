#pragma once

#include <string>
#include <string_view>

#include "core/quantity.hpp"

// Values as people read them, to three or four digits.
namespace fabricsim {

std::string human(Bytes size);  ///< in KiB, MiB, GiB
std::string human(Seconds time);
std::string human(Bandwidth rate);
std::string human(Flops work);
std::string human(FlopRate rate);
std::string human(Hertz clock);
std::string human(Watts power);
std::string human(Joules energy);  ///< in kWh, MWh, GWh

/// "12.3", "1,234", "0.0123"
std::string human(double number);
/// "8.03 B", "15 T"
std::string human_count(double count);
/// "8,030,261,248"
std::string with_commas(Count count);
/// 0.123 is "12.3%"
std::string percent(double fraction);
/// Up to 40 of `#`.
std::string share_bar(double share);
/// "1 node", "1,024 nodes"
std::string counted(Count count, std::string_view noun);

}  // namespace fabricsim
