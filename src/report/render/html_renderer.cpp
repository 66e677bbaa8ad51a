#include "report/render/html_renderer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/format.hpp"
#include "report/render/html/drawings.hpp"
#include "report/render/html/markup.hpp"
#include "report/render/html/style.hpp"
#include "report/render/text_renderer.hpp"

namespace fabricsim {
namespace html {
namespace {

/// A remark in brackets that ends a title gets a line of its own.
std::string heading(const std::string& title) {
  const std::size_t remark = title.ends_with(')') ? title.find(" (") : std::string::npos;
  if (remark == std::string::npos) {
    return title.empty() ? "" : "<h2>" + escaped(title) + "</h2>";
  }
  return fmt::format("<h2>{} <small>{}</small></h2>", escaped(title.substr(0, remark)),
                     escaped(title.substr(remark + 1)));
}

std::string card(const std::string& title, const std::string& body) {
  return "<section>" + heading(title) + body + "</section>\n";
}

std::string block_markup(const Facts& facts) {
  std::string list;
  for (const auto& [label, value] : facts.lines) {
    list += fmt::format("<dt>{}</dt><dd>{}</dd>", escaped(label), escaped(value));
  }
  return card(facts.title, "<dl>" + list + "</dl>");
}

std::string cell_markup(std::string_view tag, const std::string& text, bool is_number) {
  constexpr std::size_t longest_unwrapped = 48;
  if (!text.empty() && text.find_first_not_of('#') == std::string::npos && tag == "td") {
    return fmt::format(R"(<td><i class="meter" style="width:{}px"></i></td>)", 5 * text.size());
  }
  const std::string_view style = text.size() > longest_unwrapped ? R"( class="prose")" : "";
  return fmt::format("<{0}{1}>{2}</{0}>", tag, is_number && style.empty() ? R"( class="number")" : style,
                     escaped(text));
}

std::string block_markup(const Table& table) {
  constexpr Count most_rows = 1000;
  constexpr std::size_t many_columns = 9;
  std::vector<bool> is_number;
  const auto row_markup = [&](std::string_view tag, const std::vector<std::string>& row) {
    std::string cells;
    for (std::size_t column = 0; column < row.size(); ++column) {
      if (column == is_number.size()) {
        is_number.push_back(is_numeric_column(table, column));
      }
      cells += cell_markup(tag, row[column], is_number[column]);
    }
    return row.empty() ? "" : "<tr>" + cells + "</tr>";
  };
  std::string rows = row_markup("th", table.header);
  for (Count row = 0; row < std::min(std::ssize(table.rows), most_rows); ++row) {
    rows += row_markup("td", table.rows[row]);
  }
  std::string body =
      scrolling(0, (is_number.size() > many_columns ? R"(<table class="dense">)" : "<table>") + rows + "</table>");
  if (const Count more = std::ssize(table.rows) - most_rows; more > 0) {
    body += fmt::format("<p>And {}; the CSV holds them all.</p>", counted(more, "more row"));
  }
  return card(table.title, body);
}

std::string block_markup(const Paragraph& paragraph) {
  return (paragraph.caution ? R"(<p class="caution"><b>Caution:</b> )" : "<p>") + escaped(paragraph.text) + "</p>\n";
}

std::string block_markup(const Listing& listing) {
  return card(listing.title, "<pre>" + escaped(listing.text) + "</pre>");
}

std::string figure_markup(const chart::Chart& figure) {
  return fmt::format("<figure><figcaption><h2>{}</h2>{}</figcaption>{}</figure>\n", escaped(figure.title),
                     figure.note.empty() ? "" : "<p>" + escaped(figure.note) + "</p>",
                     std::visit([&](const auto& content) { return drawing(content, figure.title); }, figure.content));
}

std::string provenance_markup(const Provenance& provenance) {
  std::string body = "<pre>" + escaped(provenance.command) + "</pre>";
  for (const auto& [name, brief, complete] : provenance.inputs) {
    if (!brief.empty()) {
      body += fmt::format(R"(<h3>{}, with the command's settings</h3><pre class="scenario">{}</pre>)", escaped(name),
                          escaped(brief));
    }
    body += fmt::format(
        R"(<details><summary>{}, with every preset written out</summary><pre class="scenario">{}</pre></details>)",
        escaped(name), escaped(complete));
  }
  return card("To reproduce this", body);
}

/// A lone bar's legend holds all its values, so a table of the same title would only repeat it.
bool repeats_a_chart(const Block& block, const Report& report) {
  const auto* table = std::get_if<Table>(&block);
  return table != nullptr && std::ranges::any_of(report.charts, [&](const chart::Chart& figure) {
           const auto* bars = std::get_if<chart::Bars>(&figure.content);
           return figure.title == table->title && bars != nullptr && bars->bars.size() == 1;
         });
}

/// Cautions and the facts that open the report stand before the charts.
std::string body_markup(const Report& report) {
  std::string cautions;
  std::string opening;
  std::string details;
  for (const Block& block : report.blocks) {
    const std::string markup = std::visit([](const auto& one) { return block_markup(one); }, block);
    if (const auto* paragraph = std::get_if<Paragraph>(&block); paragraph != nullptr && paragraph->caution) {
      cautions += markup;
    } else if (&block == report.blocks.data() && std::holds_alternative<Facts>(block)) {
      opening = markup;
    } else if (!repeats_a_chart(block, report)) {
      details += markup;
    }
  }
  std::string figures;
  for (const chart::Chart& figure : report.charts) {
    figures += figure_markup(figure);
  }
  return cautions + opening + figures + details;
}

}  // namespace
}  // namespace html

std::string render_html(const Report& report, const Provenance& provenance) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{0}</title>
<style>{1}</style></head>
<body><main>
<header><p>{0}</p><h1>{2}</h1></header>
{3}{4}<footer>Simulated by {5}. These are predictions, not measurements.</footer>
</main></body></html>
)",
                     html::escaped(report.title), html::style_sheet(), html::escaped(report.answer),
                     html::body_markup(report), html::provenance_markup(provenance), html::escaped(provenance.version));
}

}  // namespace fabricsim
