#pragma once

#include <map>
#include <vector>

#include "engine/sharing/link_sharing.hpp"

namespace fabricsim {

/// The flows now running, each under a small number that the caller chooses. When some start or stop, it finds new
/// rates for only those that they can reach through contested links, and it remembers the rates of every such set.
class ActiveFlows {
 public:
  explicit ActiveFlows(const FlowNetwork& network);

  void start(int id, const Flow& flow);
  void stop(int id);

  struct Rate {
    int id = 0;
    Bandwidth rate;
  };
  /// The rates of the flows that may have changed since the last call.
  const std::vector<Rate>& new_rates();

 private:
  bool is_contested(LinkId link) const;
  void collect_neighbours(int id);
  void rate_neighbours();

  struct Entry {
    Flow flow;
    bool running = false;
    std::uint64_t visit = 0;
  };
  struct Link {
    std::vector<int> flows;
    Bandwidth demand;  ///< of those flows at their lone rates
    std::uint64_t visit = 0;
  };

  const FlowNetwork& network_;
  std::vector<Entry> entries_;
  std::vector<Link> links_;
  std::vector<int> disturbed_;
  std::vector<int> neighbours_;
  std::vector<Flow> sorted_flows_;
  std::vector<Rate> rates_;
  std::map<std::vector<Flow>, std::vector<Bandwidth>> known_rates_;
  std::size_t remembered_ = 0;
  std::uint64_t visit_ = 0;
};

}  // namespace fabricsim
