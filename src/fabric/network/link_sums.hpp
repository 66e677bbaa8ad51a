#pragma once

#include <vector>

#include "fabric/link.hpp"

namespace fabricsim {

/// Adds up loads link by link, in a time that follows the loads and not the links. Weights may be negative.
class LinkSums {
 public:
  /// The calling thread's own, emptied. It keeps its memory from call to call, so only one can be in use at a time.
  static LinkSums& borrow();

  void add(LinkId link, double weight);
  void add(const Route& route);
  /// Appends each link whose loads do not cancel.
  void append_to(Route& loads) const;

 private:
  struct Sum {
    double net = 0;
    double gross = 0;
  };

  std::vector<Sum> sums_;
  std::vector<LinkId> touched_;
};

}  // namespace fabricsim
