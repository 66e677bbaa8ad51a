#include "report/render/text_renderer.hpp"

#include <algorithm>
#include <cctype>

#include "core/text.hpp"

namespace fabricsim {
namespace {

constexpr std::size_t line_width = 110;

std::size_t columns_of(std::string_view text) {
  return std::count_if(text.begin(), text.end(), [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; });
}

std::string printable(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](unsigned char byte) { return std::iscntrl(byte) != 0; }, ' ');
  return text;
}

/// Lines after the first are indented to `indent`, where the first already stands.
std::string wrapped(const std::string& text, std::size_t indent) {
  std::string lines;
  std::size_t column = indent;
  for (const std::string& word : split(printable(text), ' ')) {
    if (column > indent && column + 1 + columns_of(word) > line_width) {
      lines += "\n" + std::string(indent, ' ');
      column = indent;
    } else if (column > indent) {
      lines += ' ';
      ++column;
    }
    lines += word;
    column += columns_of(word);
  }
  return lines;
}

class TextWriter {
 public:
  explicit TextWriter(bool colour) : colour_(colour) {}

  std::string bold(const std::string& text) const { return styled("1", text); }

  std::string operator()(const Facts& facts) const {
    std::size_t width = 0;
    for (const auto& line : facts.lines) {
      width = std::max(width, columns_of(line.first));
    }
    std::string text = heading(facts.title);
    for (const auto& [label, value] : facts.lines) {
      text +=
          "  " + printable(label) + std::string(width - columns_of(label) + 2, ' ') + wrapped(value, width + 4) + "\n";
    }
    return text;
  }

  std::string operator()(const Table& table) const {
    std::vector<Column> columns;
    const auto widen = [&](const std::vector<std::string>& row) {
      columns.resize(std::max(columns.size(), row.size()));
      for (std::size_t index = 0; index < row.size(); ++index) {
        columns[index].width = std::max(columns[index].width, columns_of(row[index]));
      }
    };
    widen(table.header);
    std::for_each(table.rows.begin(), table.rows.end(), widen);
    for (std::size_t index = 0; index < columns.size(); ++index) {
      columns[index].numeric = is_numeric_column(table, index);
    }
    std::string text = heading(table.title);
    if (!table.header.empty()) {
      text += styled("2", line_of(table.header, columns)) + "\n";
    }
    for (const std::vector<std::string>& row : table.rows) {
      text += line_of(row, columns) + "\n";
    }
    return text;
  }

  std::string operator()(const Paragraph& paragraph) const {
    const std::string text = wrapped((paragraph.caution ? "Caution: " : "") + paragraph.text, 0);
    return (paragraph.caution ? styled("33", text) : text) + "\n";
  }

  std::string operator()(const Listing& listing) const {
    return heading(listing.title) + listing.text + (listing.text.ends_with('\n') ? "" : "\n");
  }

 private:
  struct Column {
    std::size_t width = 0;
    bool numeric = false;
  };

  static std::string line_of(const std::vector<std::string>& row, const std::vector<Column>& columns) {
    std::string line;
    for (std::size_t index = 0; index < row.size(); ++index) {
      const std::string padding(columns[index].width - columns_of(row[index]), ' ');
      line += "  " + (columns[index].numeric ? padding + printable(row[index]) : printable(row[index]) + padding);
    }
    return line.erase(line.find_last_not_of(' ') + 1);
  }

  std::string styled(const std::string& code, const std::string& text) const {
    return colour_ ? "\033[" + code + "m" + text + "\033[0m" : text;
  }
  std::string heading(const std::string& title) const { return title.empty() ? "" : bold(printable(title)) + "\n"; }

  bool colour_;
};

}  // namespace

bool is_numeric_column(const Table& table, std::size_t column) {
  return std::all_of(table.rows.begin(), table.rows.end(), [&](const std::vector<std::string>& row) {
    return column >= row.size() || row[column].empty() || row[column].find_first_of("0123456789+-$") == 0;
  });
}

std::string render_text(const Report& report, bool colour) {
  if (!report.verbatim.empty()) {
    return report.verbatim;
  }
  const TextWriter writer(colour);
  std::string text = report.title.empty() ? "" : wrapped(report.title, 0) + "\n";
  if (!report.answer.empty()) {
    text += writer.bold(wrapped(report.answer, 0)) + "\n";
  }
  for (const Block& block : report.blocks) {
    text += (text.empty() ? "" : "\n") + std::visit(writer, block);
  }
  return text;
}

}  // namespace fabricsim
