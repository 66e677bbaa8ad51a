#pragma once

#include <functional>
#include <string>

#include "core/progress.hpp"
#include "input/catalog.hpp"
#include "report/sweep/sweep_report.hpp"

namespace fabricsim {

enum class Severity { info, warning };

/// Where a front keeps the rows that a sweep has finished, so that they outlast a kill.
class SweepStore {
 public:
  virtual ~SweepStore() = default;

  /// Adds the rows of an earlier run to `sweep`. Throws an InputError if they are another sweep's.
  virtual void resume(SweepResult& sweep) = 0;
  virtual void add(Count index, const Json& row) = 0;
};

/// All that a command may touch, besides the files that its arguments name for reading.
struct Context {
  const Catalog& catalog;
  /// Hears what cannot wait for the report, or has no place in it.
  std::function<void(Severity, const std::string&)> log = [](Severity /*severity*/, const std::string& /*text*/) {};
  Progress progress;
  SweepStore* sweep_store = nullptr;
};

}  // namespace fabricsim
