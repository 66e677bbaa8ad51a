#include "report/render/html/markup.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace fabricsim::html {

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char letter : text) {
    switch (letter) {
      case '&':
        safe += "&amp;";
        break;
      case '<':
        safe += "&lt;";
        break;
      case '>':
        safe += "&gt;";
        break;
      case '"':
        safe += "&quot;";
        break;
      default:
        safe += static_cast<unsigned char>(letter) < ' ' && letter != '\n' ? ' ' : letter;
    }
  }
  return safe;
}

std::string class_of(chart::Hue hue) { return fmt::format("h{}", static_cast<int>(hue)); }

std::string tip_of(std::string_view text) { return "<title>" + escaped(text) + "</title>"; }

std::string across(double fraction) { return fmt::format("{:.2f}%", 100 * fraction); }

std::string stretched_layer(double height, const std::string& paths) {
  return fmt::format(R"(<svg width="100%" height="{0}" viewBox="0 0 {1} {0}" preserveAspectRatio="none">{2}</svg>)",
                     height, layer_width, paths);
}

std::string scrolling(double least_width, const std::string& picture) {
  return fmt::format(R"(<div class="scroll"><div style="min-width:{:.0f}px">{}</div></div>)", least_width, picture);
}

void Legend::add(const chart::Series& series, std::string_view shape, std::string_view value) {
  const auto is_listed = [&](const Entry& entry) { return entry.series.name == series.name; };
  if (!series.name.empty() && std::ranges::none_of(entries_, is_listed)) {
    entries_.push_back({series, std::string(shape), std::string(value)});
  }
}

std::string page_markup(const Picture& picture) {
  std::string panels;
  for (const auto& [name, margins, height, marks, caption, note] : picture.panels) {
    // Captions are HTML, which wraps on a phone.
    if (!caption.empty()) {
      panels += fmt::format(R"(<div class="caption"><span>{}</span><b>{}</b></div>)", escaped(caption), escaped(note));
    }
    panels += fmt::format(
        R"(<div style="padding:0 {}px 0 {}px"><svg role="img" aria-label="{}" width="100%" height="{}">{}</svg></div>)",
        margins.right, margins.left, escaped(name), height, marks);
  }
  panels = picture.is_inset ? R"(<div class="bars">)" + panels + "</div>" : panels;
  std::string items;
  for (const auto& [series, shape, value] : picture.legend.entries()) {
    items += fmt::format(R"(<li><i class="{} {}"></i>{}{}</li>)", shape, class_of(series.hue), escaped(series.name),
                         value.empty() ? "" : " <b>" + escaped(value) + "</b>");
  }
  return (picture.least_width ? scrolling(*picture.least_width, panels) : panels) +
         (items.empty() ? "" : R"(<ul class="legend">)" + items + "</ul>");
}

}  // namespace fabricsim::html
