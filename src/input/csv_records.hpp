#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace fabricsim {

struct CsvRecord {
  int line = 0;  ///< where it starts, counted from 1
  std::vector<std::string> cells;
};

/// Visits each record that is not a blank line. Cells may be quoted as in RFC 4180; bare ones are trimmed.
/// Throws an InputError at a stray or unclosed quote.
void read_csv(std::string_view text, char separator, const std::string& file,
              const std::function<void(const CsvRecord&)>& visit);

}  // namespace fabricsim
