#pragma once

#include <map>
#include <string>

#include "report/render/html_renderer.hpp"

// Charts to cite: each in a file of its own, with its data and its origin.
namespace fabricsim {

/// Plain SVG, with no script and no HTML. Its foot names the version and the command.
std::string render_svg(const chart::Chart& figure, const Report& report, const Provenance& provenance);

/// What the chart draws, in base units.
std::string render_csv(const chart::Chart& figure);

/// The answer and its cautions, the version, the sources, the command and its inputs.
std::string render_citation(const Report& report, const Provenance& provenance);

/// By file name: `NN-TITLE.svg` and `NN-TITLE.csv` for each chart, and `README.txt`.
std::map<std::string, std::string> render_figures(const Report& report, const Provenance& provenance);

}  // namespace fabricsim
