#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "fabric/fabric.hpp"

namespace fabricsim::trainer {

/// The GPUs that a job was given. A place counts from 0 within the job; a rank counts within the cluster.
class Hardware {
 public:
  Hardware(const Fabric& fabric, std::span<const Rank> ranks);

  const Fabric& fabric() const { return fabric_; }
  int size() const { return static_cast<int>(ranks_.size()); }
  Rank rank(int place) const { return ranks_[place]; }
  int kind(int place) const { return fabric_.gpu_kind(ranks_[place]); }
  /// The first of the GPUs with the least speed left.
  int slowest_place() const { return slowest_place_; }
  /// How many places, from the first on, share its node; and its NVLink domain.
  int node_size() const { return node_size_; }
  int domain_size() const { return domains_.front().size; }

  /// Places in a row.
  struct Run {
    int first = 0;
    int size = 0;
  };
  /// That share an NVLink domain, or else a node; and a site.
  const std::vector<Run>& domains() const { return domains_; }
  const std::vector<Run>& sites() const { return sites_; }
  int widest_domain() const { return widest_domain_; }
  /// Every domain starts at a multiple of this, and of its divisors.
  int domain_divisor() const { return domain_divisor_; }
  /// Whether the user has chosen the order of the nodes.
  bool is_listed() const { return is_listed_; }

  /// The same GPUs in another order, remembered by its name, so not for several threads.
  /// `node_size`, `widest_domain` and `is_listed` stay this one's.
  std::shared_ptr<const Hardware> rearranged(const std::vector<int>& name,
                                             const std::function<std::vector<Rank>()>& ranks) const;
  /// Tells such orders apart; 0 for the one that the job was given.
  int arrangement() const { return arrangement_; }

  struct Share {
    const Gpu* gpu = nullptr;
    int kind = 0;
    int count = 0;
  };
  /// The kinds of GPU at places `first` up to `end`. A kind may come more than once.
  std::vector<Share> gpus_at(int first, int end) const;

 private:
  const Fabric& fabric_;
  std::vector<Rank> ranks_;
  std::vector<Run> domains_;
  std::vector<Run> sites_;
  std::vector<int> run_ends_;  ///< of the runs of places with one kind
  int slowest_place_ = 0;
  int node_size_ = 1;
  int widest_domain_ = 1;
  int domain_divisor_ = 0;
  bool is_listed_ = false;
  int arrangement_ = 0;
  mutable std::map<std::vector<int>, int> arrangements_;
  mutable std::map<std::vector<int>, std::shared_ptr<const Hardware>> rearranged_;
};

}  // namespace fabricsim::trainer
