#include "report/render/figures/figures.hpp"

#include <fmt/core.h>

#include <cctype>

#include "core/text.hpp"
#include "report/render/text_renderer.hpp"

namespace fabricsim {
namespace {

/// A title may hold a user's names, so only letters and digits of it reach the file system.
std::string file_stem(std::size_t index, const std::string& title) {
  constexpr std::size_t longest = 60;
  std::string stem = fmt::format("{:02}-", index + 1);
  for (const char letter : lower_case(title).substr(0, longest)) {
    if (std::isalnum(static_cast<unsigned char>(letter)) != 0) {
      stem += letter;
    } else if (stem.back() != '-') {
      stem += '-';
    }
  }
  return stem.substr(0, stem.find_last_not_of('-') + 1);
}

}  // namespace

std::string render_citation(const Report& report, const Provenance& provenance) {
  Report note{.title = report.title, .answer = report.answer, .blocks = report.blocks};
  note.blocks.emplace_back(Paragraph{fmt::format(
      "Simulated by {}. These are predictions, not measurements. Each chart's CSV holds its data in base units.",
      provenance.version)});
  if (!provenance.sources.empty()) {
    note.blocks.emplace_back(Facts{"Sources, in which (?) marks what is unconfirmed", provenance.sources});
  }
  note.blocks.emplace_back(Listing{"To reproduce this", provenance.command + "\n"});
  for (const auto& [name, brief, complete] : provenance.inputs) {
    note.blocks.emplace_back(Listing{name + ", with the command's settings", brief.empty() ? complete : brief});
  }
  return render_text(note);
}

std::map<std::string, std::string> render_figures(const Report& report, const Provenance& provenance) {
  std::map<std::string, std::string> files{{"README.txt", render_citation(report, provenance)}};
  for (std::size_t index = 0; index < report.charts.size(); ++index) {
    const chart::Chart& figure = report.charts[index];
    const std::string stem = file_stem(index, figure.title);
    files[stem + ".svg"] = render_svg(figure, report, provenance);
    files[stem + ".csv"] = render_csv(figure);
  }
  return files;
}

}  // namespace fabricsim
