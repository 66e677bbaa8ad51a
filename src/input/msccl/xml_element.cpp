#include "input/msccl/xml_element.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/format.hpp"
#include "core/text.hpp"
#include "input/plain_text.hpp"

namespace fabricsim::msccl {

XmlFile::XmlFile(std::string_view text, std::string name) : name_(std::move(name)), line_starts_{0} {
  for (std::size_t at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1)) {
    line_starts_.push_back(static_cast<std::ptrdiff_t>(at) + 1);
  }
  const pugi::xml_parse_result parsed =
      document_.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!parsed) {
    throw InputError(location_at(parsed.offset), "",
                     fmt::format("this is not whole XML ({}); copy the file again", parsed.description()));
  }
}

Location XmlFile::location_at(std::ptrdiff_t offset) const {
  return {name_, static_cast<int>(std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin())};
}

void XmlElement::refuse(const std::string& attribute, const std::string& problem) const {
  throw InputError(file_->location_at(node_.offset_debug()), attribute, problem);
}

std::string_view XmlElement::text(const char* attribute) const {
  if (!has(attribute)) {
    refuse(attribute, fmt::format("is missing; each <{}> needs it", node_.name()));
  }
  return trimmed(node_.attribute(attribute).value());
}

Count XmlElement::count(const char* attribute, Count least, Count most) const {
  const std::string_view written = text(attribute);
  const std::optional<Count> value = written == "-1" ? -1 : whole_number_in(written);
  if (!value || *value < least || *value > most) {
    refuse(attribute, fmt::format("is {}, but must be a whole number from {} to {}", in_quotes(written), least,
                                  with_commas(most)));
  }
  return *value;
}

std::optional<int> XmlElement::index(const char* attribute, Count end) const {
  const int value = number(attribute, -1, end - 1);
  return value < 0 ? std::nullopt : std::optional(value);
}

std::vector<XmlElement> XmlElement::children(std::string_view name, const char* counter, Count most) const {
  std::vector<XmlElement> written;
  for (const pugi::xml_node child : node_.children()) {
    if (child.type() != pugi::node_element) {
      continue;
    }
    const XmlElement& element = written.emplace_back(*file_, child);
    if (child.name() != name) {
      element.refuse("", fmt::format("{} cannot stand in <{}>, which holds only <{}>", in_quotes(child.name()),
                                     node_.name(), name));
    }
    if (std::ssize(written) > most) {
      element.refuse("", fmt::format("one <{}> may hold at most {} of <{}>", node_.name(), with_commas(most), name));
    }
  }
  std::vector<XmlElement> ordered = written;
  std::vector<bool> is_taken(written.size());
  for (const XmlElement& element : written) {
    const int place = element.number(counter, 0, std::ssize(written) - 1);
    if (is_taken[place]) {
      element.refuse(counter, fmt::format("{} is given twice; count each <{}> once, from 0", place, name));
    }
    is_taken[place] = true;
    ordered[place] = element;
  }
  return ordered;
}

}  // namespace fabricsim::msccl
