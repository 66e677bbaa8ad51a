#pragma once

#include <string>
#include <vector>

#include "fabric/link.hpp"

namespace fabricsim {

/// Shares of a bundle's cables that lead to slow or failed switches.
struct CableFaults {
  double failed = 0;
  double slow = 0;
  double slowest = 1;  ///< the speed of the slowest that works
  double lost = 0;     ///< of the bundle's rate, through all of them

  void add(double share, double speed) {
    failed += speed <= 0 ? share : 0;
    slow += speed > 0 && speed < 1 ? share : 0;
    slowest = speed > 0 && speed < slowest ? speed : slowest;
    lost += share * (1 - speed);
  }
};

/// Parallel cables that traffic is spread over. Each direction is one link.
struct Bundle {
  Link link;
  Count cables = 0;  ///< none where the cluster is too small to need them
  double speed = 1;  ///< the share of its rate that degraded parts leave
  CableFaults faults;
};

/// Bundles, and the only code that knows how their links are numbered.
class Bundles {
 public:
  explicit Bundles(LinkId first_link = 0) : first_link_(first_link) {}

  int add(const Bundle& bundle) {
    bundles_.push_back(bundle);
    return size() - 1;
  }

  int size() const { return static_cast<int>(bundles_.size()); }
  const std::vector<Bundle>& all() const { return bundles_; }
  Bundle& operator[](int bundle) { return bundles_[bundle]; }
  const Bundle& operator[](int bundle) const { return bundles_[bundle]; }
  Duplex links_of(int bundle) const { return {first_link_ + 2 * bundle, first_link_ + 2 * bundle + 1}; }

  LinkId first_link() const { return first_link_; }
  LinkId end_link() const { return first_link_ + 2 * size(); }
  int bundle_of(LinkId link) const { return (link - first_link_) / 2; }
  const Bundle& at_link(LinkId link) const { return bundles_[bundle_of(link)]; }
  bool leads_out(LinkId link) const { return links_of(bundle_of(link)).out == link; }

  /// "near -> far" for the link that leads out, and the reverse for the other.
  std::string name(LinkId link, const std::string& near, const std::string& far) const {
    return leads_out(link) ? near + " -> " + far : far + " -> " + near;
  }

 private:
  LinkId first_link_ = 0;
  std::vector<Bundle> bundles_;
};

}  // namespace fabricsim
