#pragma once

#include <optional>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "core/quantity.hpp"

namespace fabricsim::msccl {

/// A parsed XML text, which knows the line of each of its elements.
class XmlFile {
 public:
  /// Throws an InputError if the text is not whole XML.
  XmlFile(std::string_view text, std::string name);

  pugi::xml_node root() const { return document_.document_element(); }
  Location location_at(std::ptrdiff_t offset) const;

 private:
  std::string name_;
  std::vector<std::ptrdiff_t> line_starts_;
  pugi::xml_document document_;
};

/// An element whose attributes are read with checks. Each error names its line and the attribute.
class XmlElement {
 public:
  XmlElement(const XmlFile& file, pugi::xml_node node) : file_(&file), node_(node) {}

  int line() const { return file_->location_at(node_.offset_debug()).line; }
  bool has(const char* attribute) const { return !node_.attribute(attribute).empty(); }
  std::string_view text(const char* attribute) const;
  Count count(const char* attribute, Count least, Count most) const;
  int number(const char* attribute, Count least, Count most) const {
    return static_cast<int>(count(attribute, least, most));
  }
  /// None for -1.
  std::optional<int> index(const char* attribute, Count end) const;

  /// Its elements, which must all have this name, in the order of an attribute that counts them from 0.
  std::vector<XmlElement> children(std::string_view name, const char* counter, Count most) const;

  [[noreturn]] void refuse(const std::string& attribute, const std::string& problem) const;

 private:
  const XmlFile* file_;
  pugi::xml_node node_;
};

}  // namespace fabricsim::msccl
