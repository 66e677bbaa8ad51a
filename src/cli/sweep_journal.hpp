#pragma once

#include <cstdio>
#include <memory>
#include <string>

#include "commands/context.hpp"

namespace fabricsim {

/// The rows that a sweep has finished, in a file that outlasts a kill: a header, then one line of JSON for each row.
class SweepJournal : public SweepStore {
 public:
  explicit SweepJournal(std::string file);
  /// A device or a pipe has no folder to keep a journal in.
  static bool fits_beside(const std::string& output);

  /// Begins the file, or reads it. Also throws if it is in use.
  void resume(SweepResult& sweep) override;
  void add(Count index, const Json& row) override;
  /// Once the result is safe elsewhere. Leaves a file that it has not opened.
  void remove();

 private:
  void append(const Json& line);
  /// Returns the length of the lines that are whole and sound.
  std::size_t read_lines(const std::string& text, SweepResult& sweep) const;

  std::string file_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream_;
};

}  // namespace fabricsim
