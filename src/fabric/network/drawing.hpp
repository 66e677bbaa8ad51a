#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "fabric/link.hpp"

namespace fabricsim {

class Fabric;

using BoxId = std::size_t;

/// A network as rows of boxes, from the top down, and the links that each line between two boxes stands for.
class Drawing {
 public:
  /// In a row, before a box stands for a range of parts.
  static constexpr Count most_boxes = 8;

  struct Box {
    std::string kind;   ///< "leaves"
    std::string index;  ///< "0-7", or empty
    int row = 0;
    double start = 0;  ///< as shares of the width
    double end = 1;

    std::string name() const { return index.empty() ? kind : kind + " " + index; }
  };

  /// Like parts, `per_box` to a box.
  struct Row {
    BoxId first = 0;
    Count per_box = 1;

    BoxId box_of(Count part) const { return first + static_cast<BoxId>(part / per_box); }
  };

  Row add_row(std::string_view one, std::string_view many, Count parts, Count per_box);
  BoxId add_wide_box(const std::string& name);
  void rename(BoxId box, std::string kind, std::string index);
  /// An empty row, for the arcs between the boxes above it.
  void add_gap() { ++rows_; }
  /// Links within one box are not drawn.
  void connect(BoxId upper, BoxId lower, Duplex links);

  const std::vector<Box>& boxes() const { return boxes_; }
  const std::map<std::pair<BoxId, BoxId>, std::vector<LinkId>>& lines() const { return lines_; }

 private:
  std::vector<Box> boxes_;
  std::map<std::pair<BoxId, BoxId>, std::vector<LinkId>> lines_;
  int rows_ = 0;
};

/// The topology's own drawing, then the nodes and their NVLink domains.
Drawing drawing_of(const Fabric& fabric);

}  // namespace fabricsim
