#include "workload/hardware.hpp"

#include <algorithm>
#include <numeric>

namespace fabricsim::trainer {
namespace {

std::vector<Hardware::Run> runs_of(const Fabric& fabric, std::span<const Rank> ranks, int NodePlace::*holder) {
  std::vector<Hardware::Run> runs;
  int last = -1;
  for (int place = 0; place < std::ssize(ranks); ++place) {
    if (const int own = fabric.place(fabric.node_of(ranks[place])).*holder; own != last) {
      runs.push_back({place, 0});
      last = own;
    }
    ++runs.back().size;
  }
  return runs;
}

}  // namespace

Hardware::Hardware(const Fabric& fabric, std::span<const Rank> ranks)
    : fabric_(fabric),
      ranks_(ranks.begin(), ranks.end()),
      domains_(runs_of(fabric, ranks, &NodePlace::domain)),
      sites_(runs_of(fabric, ranks, &NodePlace::site)) {
  for (int place = 0; place < size(); ++place) {
    if (place + 1 == size() || kind(place + 1) != kind(place)) {
      run_ends_.push_back(place + 1);
    }
    if (fabric.speed(rank(place)) < fabric.speed(rank(slowest_place_))) {
      slowest_place_ = place;
    }
  }
  while (node_size_ < size() && fabric.node_of(rank(node_size_)) == fabric.node_of(rank(0))) {
    ++node_size_;
  }
  for (const Run& domain : domains_) {
    widest_domain_ = std::max(widest_domain_, domain.size);
    domain_divisor_ = std::gcd(domain_divisor_, domain.first);
  }
  const JobPlacement::Kind placement = fabric.cluster().placement.kind;
  is_listed_ = placement == JobPlacement::Kind::listed ||
               (placement == JobPlacement::Kind::packed && !std::ranges::is_sorted(ranks_));
}

std::shared_ptr<const Hardware> Hardware::rearranged(const std::vector<int>& name,
                                                     const std::function<std::vector<Rank>()>& ranks) const {
  // A search meets thousands, each as large as the job.
  constexpr std::size_t most_ranks_kept = std::size_t{1} << 22;
  if (const auto known = rearranged_.find(name); known != rearranged_.end()) {
    return known->second;
  }
  if (rearranged_.size() * ranks_.size() > most_ranks_kept) {
    rearranged_.clear();
  }
  const auto made = std::make_shared<Hardware>(fabric_, ranks());
  made->node_size_ = node_size_;
  made->widest_domain_ = widest_domain_;
  made->is_listed_ = is_listed_;
  made->arrangement_ = arrangements_.try_emplace(name, static_cast<int>(arrangements_.size()) + 1).first->second;
  return rearranged_[name] = made;
}

std::vector<Hardware::Share> Hardware::gpus_at(int first, int end) const {
  std::vector<Share> shares;
  for (auto run = std::upper_bound(run_ends_.begin(), run_ends_.end(), first); first < end; first = *run++) {
    shares.push_back({&fabric_.gpu_kinds()[kind(first)], kind(first), std::min(*run, end) - first});
  }
  return shares;
}

}  // namespace fabricsim::trainer
