#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "core/enum_names.hpp"

namespace fabricsim::fit {

enum class TableName { kernels, collectives, training, serving };
constexpr auto names_of(TableName /*tag*/) { return std::array{"kernels", "collectives", "training", "serving"}; }

/// One line of a table of measurements.
struct Row {
  Location location;
  std::map<std::string, std::string> cells;  ///< by column; empty cells are left out

  /// Each throws an InputError at the row's line if the cell is missing or wrong.
  const std::string& text(const std::string& column) const;
  double positive_number(const std::string& column) const;

  const std::string& source() const { return text("source"); }
  const std::string& gpu() const {
    if (cells.contains("cluster.node.gpu.base")) {
      return text("cluster.node.gpu.base");
    }
    return text(cells.contains("gpu") ? "gpu" : "cluster.node.gpu");
  }
};

std::vector<Row> parse_rows(std::string_view csv, const std::string& file);

/// The rows of `DIRECTORY/TABLE.csv`.
std::vector<Row> read_rows(const std::filesystem::path& directory, TableName table);

/// Whether the row's source or GPU is one of the names.
bool is_from(const Row& row, const std::vector<std::string>& names);

/// Throws an InputError if no row has one of the names as its source or GPU.
void check_names(const std::vector<Row>& rows, const std::vector<std::string>& names);

/// At most `count` rows of each source and GPU, evenly spaced.
std::vector<Row> sample(const std::vector<Row>& rows, std::size_t count);

}  // namespace fabricsim::fit
