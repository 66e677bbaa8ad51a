#pragma once

#include "core/least_squares.hpp"
#include "fit/measurements.hpp"
#include "input/catalog.hpp"

namespace fabricsim::fit {

/// A number in a catalog file that is marked `# fit TABLE LOW..HIGH`.
struct Constant {
  std::string name;  ///< `topologies/gpus/generations/ada.yaml:memory.read_efficiency`
  Location location;
  FitParameter range;      ///< in the unit that the file writes it in
  std::size_t offset = 0;  ///< of its digits in the file
  std::size_t length = 0;
};

/// The marked constants of a catalog, and the text of their files with other values in their place.
class Constants {
 public:
  /// Those of one table whose names contain any of `patterns`; all of them if there is no pattern.
  Constants(const std::filesystem::path& root, TableName table, const std::vector<std::string>& patterns = {});

  const std::vector<Constant>& list() const { return constants_; }

  /// Makes the catalog read these values, without touching its files.
  void try_values(Catalog& catalog, const std::vector<double>& values);

  void write(const std::vector<double>& values) const;

 private:
  void scan(const std::filesystem::path& file, const std::string& name, TableName table,
            const std::vector<std::string>& patterns);
  std::string text_with(const std::string& file, const std::vector<double>& values) const;

  std::vector<Constant> constants_;
  std::map<std::string, std::string> texts_;  ///< by file, as on disk
  std::map<std::string, std::string> tried_;  ///< by file, as the catalog now reads it
};

/// To the three digits that a fit can claim.
double rounded(double value);

}  // namespace fabricsim::fit
