#include "fabric/network/link_sums.hpp"

#include <cmath>

namespace fabricsim {

LinkSums& LinkSums::borrow() {
  thread_local LinkSums own;
  for (const LinkId link : own.touched_) {
    own.sums_[link] = {};
  }
  own.touched_.clear();
  return own;
}

void LinkSums::add(LinkId link, double weight) {
  if (link >= std::ssize(sums_)) {
    sums_.resize(link + 1);
  }
  Sum& sum = sums_[link];
  if (sum.gross == 0 && weight != 0) {
    touched_.push_back(link);
  }
  sum.net += weight;
  sum.gross += std::abs(weight);
}

void LinkSums::add(const Route& route) {
  for (const LinkLoad& load : route) {
    add(load.link, load.weight);
  }
}

void LinkSums::append_to(Route& loads) const {
  for (const LinkId link : touched_) {
    if (sums_[link].net > 1e-9 * sums_[link].gross) {
      loads.push_back({link, sums_[link].net});
    }
  }
}

}  // namespace fabricsim
