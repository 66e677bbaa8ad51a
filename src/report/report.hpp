#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <variant>
#include <vector>

#include "report/chart.hpp"

namespace fabricsim {

using Json = nlohmann::ordered_json;

/// Labels with their values, one pair to a line.
struct Facts {
  std::string title;
  std::vector<std::pair<std::string, std::string>> lines;
};

/// Columns whose cells start with a digit are aligned to the right.
struct Table {
  std::string title;
  std::vector<std::string> header;
  std::vector<std::vector<std::string>> rows;
};

struct Paragraph {
  std::string text;
  bool caution = false;
};

/// Text that keeps its lines, to be copied: YAML, flags.
struct Listing {
  std::string title;
  std::string text;
};

using Block = std::variant<Facts, Table, Paragraph, Listing>;

/// A command's result, before it is rendered as text, JSON, CSV or HTML. All its strings are plain text.
struct Report {
  std::string title;
  std::string answer;  ///< one sentence
  std::vector<Block> blocks;
  Json json = Json::object();                      ///< CSV has a row for each of its `results`
  std::string verbatim;                            ///< where set, all of the text output: YAML, DOT
  std::vector<chart::Chart> charts;                ///< made only for a page or for figures
  std::map<std::string, std::string> attachments;  ///< whole files that were asked for, by name: `html`, `svg/FILE`
};

}  // namespace fabricsim
