#pragma once

#include <cstdio>
#include <memory>
#include <string>

#include "report/sweep/sweep_report.hpp"

namespace fabricsim {

/// The rows that a sweep has finished, in a file that outlasts a kill: a header, then one line of JSON for each row.
class SweepJournal {
 public:
  /// Begins the file, or reads its rows into `sweep`. Throws an InputError if it is another sweep's, or in use.
  SweepJournal(std::string file, SweepResult& sweep);

  void add(Count index, const Json& row);
  /// Once the result is safe elsewhere.
  void remove();

 private:
  void append(const Json& line);
  /// Returns the length of the lines that are whole and sound.
  std::size_t read_lines(const std::string& text, SweepResult& sweep) const;

  std::string file_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream_;
};

}  // namespace fabricsim
