#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

namespace fabricsim {

/// The sets that edges join their members into.
class JoinedSets {
 public:
  explicit JoinedSets(std::size_t members) : above_(members), count_(members) {
    std::iota(above_.begin(), above_.end(), 0);
  }

  void join(std::size_t a, std::size_t b) {
    a = first_of(a);
    b = first_of(b);
    count_ -= a == b ? 0 : 1;
    above_[std::max(a, b)] = std::min(a, b);
  }

  /// The lowest member of its set.
  std::size_t first_of(std::size_t member) {
    for (; above_[member] != member; member = above_[member]) {
      above_[member] = above_[above_[member]];
    }
    return member;
  }

  std::size_t count() const { return count_; }

 private:
  std::vector<std::size_t> above_;
  std::size_t count_ = 0;
};

}  // namespace fabricsim
