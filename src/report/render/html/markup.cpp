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

std::string plot(std::string_view name, Margins margins, double height, const std::string& marks) {
  return fmt::format(
      R"(<div style="padding:0 {}px 0 {}px"><svg role="img" aria-label="{}" width="100%" height="{}">{}</svg></div>)",
      margins.right, margins.left, escaped(name), height, marks);
}

std::string scrolling(double least_width, const std::string& picture) {
  return fmt::format(R"(<div class="scroll"><div style="min-width:{:.0f}px">{}</div></div>)", least_width, picture);
}

void Legend::add(const chart::Series& series, std::string_view shape, std::string_view value) {
  if (series.name.empty() || std::ranges::find(names_, series.name) != names_.end()) {
    return;
  }
  names_.push_back(series.name);
  items_ += fmt::format(R"(<li><i class="{} {}"></i>{}{}</li>)", shape, class_of(series.hue), escaped(series.name),
                        value.empty() ? "" : " <b>" + escaped(value) + "</b>");
}

std::string Legend::markup() const { return items_.empty() ? "" : R"(<ul class="legend">)" + items_ + "</ul>"; }

}  // namespace fabricsim::html
