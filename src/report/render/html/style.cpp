#include "report/render/html/style.hpp"

#include <fmt/core.h>

#include <array>

#include "report/render/html/markup.hpp"

namespace fabricsim::html {
namespace {

struct Shades {
  std::string_view light;
  std::string_view dark;
};

/// In the order of Hue. Most are from the palettes of Okabe and Ito and of Paul Tol, made for colour-blind readers; the
/// ramp also reads in grey, since it moves steadily away from the page's own brightness.
constexpr std::array<Shades, static_cast<std::size_t>(chart::Hue::load_5) + 1> palette{{
    {"#0072b2", "#2f86d0"},  // blue
    {"#e69f00", "#e69f00"},  // orange
    {"#009e73", "#1fb58b"},  // green
    {"#cc79a7", "#d98bb7"},  // pink
    {"#56b4e9", "#8fd0f5"},  // sky
    {"#d55e00", "#e8641b"},  // vermilion
    {"#332288", "#8b7be0"},  // indigo
    {"#8a8a2a", "#9a9a3a"},  // olive
    {"#e8d92e", "#f0e442"},  // yellow
    {"#882255", "#b8467f"},  // wine
    {"#7a5230", "#a67c52"},  // brown
    {"#66707c", "#98a2ae"},  // slate
    {"#c6ccd3", "#4d555f"},  // grey
    {"#e3bf94", "#c9a878"},  // sand
    {"#1b2129", "#e6e9ed"},  // ink
    {"#d3d8de", "#39414b"},  // load_0
    {"#f5c451", "#6b3fa0"},  // load_1
    {"#f28e2b", "#b5367a"},  // load_2
    {"#d9452b", "#ee605e"},  // load_3
    {"#9c1747", "#fca55d"},  // load_4
    {"#45106b", "#fcf0a8"},  // load_5
}};

constexpr std::string_view light_theme =
    ":root{color-scheme:light;--page:#f6f7f9;--card:#fff;--ink:#1b2129;--soft:#5a6470;--rule:#e2e6ea;--well:#f1f3f6;"
    "--warn:#fff5dc;--heat:0 114 178}";
constexpr std::string_view dark_theme =
    ":root{color-scheme:dark;--page:#101317;--card:#191e24;--ink:#e6e9ed;--soft:#9da7b3;--rule:#2d343d;--well:#232931;"
    "--warn:#33290f;--heat:47 134 208}";

constexpr std::string_view mark_rules = R"css(
text{fill:var(--soft);font-size:13px}
.tick{font-size:12px;font-variant-numeric:tabular-nums}
.middle{text-anchor:middle}
.end{text-anchor:end}
.tag{fill:var(--ink);font-size:12px;paint-order:stroke;stroke:var(--card);stroke-width:3px;stroke-linejoin:round;pointer-events:none}
.name{overflow:hidden;pointer-events:none}
.name line{stroke:var(--card);stroke-width:2}
.name text{fill:#14181d;font-size:11.5px}
.light text{fill:#fff}
.grid{stroke:var(--rule)}
.axis{stroke:var(--soft)}
.limit{stroke:var(--ink);stroke-width:2.5}
rect.mark{fill:currentColor}
.band,.line,.edge{fill:none;stroke:currentColor}
.line,.edge{vector-effect:non-scaling-stroke;stroke-linejoin:round}
.line{stroke-width:2}
.line.dashed{stroke-width:1.5;stroke-dasharray:6 4}
.dot{fill:currentColor;stroke:#fff;stroke-opacity:0;stroke-width:10}
.ring{fill:#fff;fill-opacity:0;stroke:currentColor;stroke-width:1.5}
.box rect{fill:var(--well);stroke:var(--soft);stroke-opacity:.5}
.box text{fill:var(--ink);font-size:11.5px;text-anchor:middle}
.cell{fill:var(--ink)}
.error{stroke:currentColor;stroke-width:2.5;stroke-opacity:.55}
)css";

constexpr std::string_view layout = R"css(
*{box-sizing:border-box}
body{margin:0;background:var(--page);color:var(--ink);overflow-wrap:anywhere;-webkit-text-size-adjust:100%;
font:15px/1.5 system-ui,-apple-system,"Segoe UI",Roboto,"Liberation Sans",sans-serif;print-color-adjust:exact;-webkit-print-color-adjust:exact}
main{max-width:1000px;margin:0 auto;padding:40px 24px}
header{margin-bottom:24px}
header p,footer,figcaption p,dt,th,summary{color:var(--soft)}
header p{margin:0 0 6px}
h1{margin:0;font-size:25px;line-height:1.3;font-weight:650;letter-spacing:-.01em;text-wrap:pretty}
h2{margin:0 0 10px;font-size:17px;font-weight:650}
small{display:block;color:var(--soft);font-size:13.5px;font-weight:400}
h3{margin:14px 0 6px;font-size:14px}
figure,section{margin:0 0 16px;padding:20px 24px;background:var(--card);border:1px solid var(--rule);border-radius:10px}
figcaption{margin-bottom:14px}
figcaption h2{margin:0}
figcaption p{margin:2px 0 0;font-size:13.5px}
main>p{margin:0 0 16px;padding:0 4px}
main>.caution{margin:0 0 16px;padding:12px 16px;background:var(--warn);border-left:4px solid #e69f00;border-radius:6px}
footer{margin-top:24px;font-size:13px}
dl{display:grid;grid-template-columns:fit-content(35%) 1fr;gap:6px 24px;margin:0}
dt{overflow-wrap:break-word}
dd{margin:0}
.scroll{overflow-x:auto}
table{border-collapse:collapse;font-size:14px;font-variant-numeric:tabular-nums;overflow-wrap:normal}
th,td{padding:5px 20px 5px 0;text-align:left;vertical-align:top;white-space:nowrap}
th{font-weight:500}
tr+tr td{border-top:1px solid var(--rule)}
.dense th,.dense td{padding-right:10px;font-size:13px}
.number{text-align:right}
.prose{white-space:normal;min-width:16em}
.meter{display:inline-block;height:9px;background:var(--soft);opacity:.5}
pre{margin:0;padding:12px 14px;background:var(--well);border-radius:6px;white-space:pre-wrap;font:13px/1.45 ui-monospace,Menlo,Consolas,monospace}
summary{margin:10px 0 6px;cursor:pointer;font-size:13.5px}
svg{display:block;overflow:visible}
.dot:hover{stroke:currentColor;stroke-opacity:.35}
.edge:hover,.line:hover{stroke-width:6}
.mark:hover,.band:hover{filter:brightness(1.15)}
.bars{padding:0 12px 0 4px}
.caption{display:flex;justify-content:space-between;align-items:end;gap:0 16px;margin-top:6px;font-size:13.5px;line-height:1.35}
.caption b{flex:none;max-width:50%;text-align:right}
b{font-weight:600}
.legend{display:flex;flex-wrap:wrap;gap:4px 20px;margin:10px 0 0;padding:0;list-style:none;font-size:13.5px}
.legend i{display:inline-block;margin-right:7px;vertical-align:middle}
.swatch{width:12px;height:12px;border-radius:3px;background:currentColor}
.rule{width:20px;border-top:3px solid}
.rule.dashed{border-top:2px dashed}
.upright{height:14px;border-left:3px solid}
.disc{width:12px;height:12px;border:2px solid;border-radius:50%;background:currentColor}
.hollow{background:none}
.ramp{width:110px;height:12px;margin-left:4px;background:linear-gradient(90deg,rgb(var(--heat)/.06),rgb(var(--heat)/.7))}
.heat{width:100%}
.heat th,.heat td{padding:9px 8px;text-align:center}
.heat th:first-child{width:1%;text-align:right;white-space:normal}
.heat tr td{border:2px solid var(--card)}
.heat .mark{background:rgb(var(--heat)/calc(.06 + .64*var(--depth)))}
.heat .none{color:var(--soft)}
@media(max-width:600px){
main{padding:20px 10px}
header{padding:0 4px}
h1{font-size:21px}
figure,section{padding:14px}
dl{display:block}
dd+dt{margin-top:8px}
.tick{font-size:11px}
.box text{font-size:9px}
.heat th,.heat td{padding:8px 3px;font-size:12px}
}
@media print{
body{background:#fff;font-size:13px}
main{max-width:none;padding:0}
figure,section{padding:12px 0;border-width:1px 0 0;border-radius:0}
figure,tr,dl{break-inside:avoid}
h2,h3{break-after:avoid}
details{display:none}
.scroll{overflow:visible}
.scroll>div{min-width:0!important}
th,td{padding-right:14px;font-size:12px;white-space:normal}
.dense th,.dense td{padding-right:7px;font-size:10px}
.box text{font-size:9px}
}
)css";

std::string hue_rules(std::string_view Shades::*shade) {
  std::string rules;
  for (std::size_t index = 0; index < palette.size(); ++index) {
    rules += fmt::format(".{}{{color:{}}}", class_of(static_cast<chart::Hue>(index)), palette.at(index).*shade);
  }
  return rules;
}

}  // namespace

std::string style_sheet() {
  return fmt::format("{}{}\n@media screen and (prefers-color-scheme:dark){{{}{}}}{}{}", light_theme,
                     hue_rules(&Shades::light), dark_theme, hue_rules(&Shades::dark), mark_rules, layout);
}

std::string figure_style_sheet() {
  // Drawing programs and word processors know no variables.
  std::string rules(mark_rules);
  for (std::size_t start = rules.find("var("); start != std::string::npos; start = rules.find("var(", start)) {
    const std::size_t length = rules.find(')', start) + 1 - start;
    const std::string name = rules.substr(start + 4, length - 5) + ':';
    const std::size_t value = light_theme.find(name) + name.size();
    rules.replace(start, length, light_theme.substr(value, light_theme.find(';', value) - value));
  }
  return hue_rules(&Shades::light) + rules +
         ".heading{font-size:17px;font-weight:bold}.strong{font-weight:bold}.small{font-size:11px}";
}

}  // namespace fabricsim::html
