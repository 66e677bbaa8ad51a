#include "engine/sharing/active_flows.hpp"

#include <algorithm>
#include <utility>

namespace fabricsim {

ActiveFlows::ActiveFlows(const FlowNetwork& network) : network_(network), links_(network.capacities.size()) {}

void ActiveFlows::start(int id, const Flow& flow) {
  entries_.resize(std::max<std::size_t>(entries_.size(), id + 1));
  entries_[id] = {flow, true};
  for (const LinkLoad& load : network_.loads[flow.loads]) {
    links_[load.link].flows.push_back(id);
    links_[load.link].demand += flow.lone_rate * load.weight;
  }
  disturbed_.push_back(id);
}

void ActiveFlows::stop(int id) {
  entries_[id].running = false;
  for (const LinkLoad& load : network_.loads[entries_[id].flow.loads]) {
    Link& link = links_[load.link];
    if (is_contested(load.link)) {
      disturbed_.insert(disturbed_.end(), link.flows.begin(), link.flows.end());
    }
    *std::find(link.flows.begin(), link.flows.end(), id) = link.flows.back();
    link.flows.pop_back();
    link.demand = link.flows.empty() ? Bandwidth{} : link.demand - entries_[id].flow.lone_rate * load.weight;
  }
}

bool ActiveFlows::is_contested(LinkId link) const {
  constexpr double rounding = 1 + 1e-11;
  return links_[link].flows.size() > 1 && links_[link].demand > network_.capacities[link] * rounding;
}

const std::vector<ActiveFlows::Rate>& ActiveFlows::new_rates() {
  rates_.clear();
  ++visit_;
  for (const int id : disturbed_) {
    if (entries_[id].running && entries_[id].visit != visit_) {
      collect_neighbours(id);
      rate_neighbours();
    }
  }
  disturbed_.clear();
  return rates_;
}

void ActiveFlows::collect_neighbours(int id) {
  neighbours_.assign(1, id);
  entries_[id].visit = visit_;
  for (std::size_t next = 0; next < neighbours_.size(); ++next) {
    for (const LinkLoad& load : network_.loads[entries_[neighbours_[next]].flow.loads]) {
      if (!is_contested(load.link) || std::exchange(links_[load.link].visit, visit_) == visit_) {
        continue;
      }
      for (const int other : links_[load.link].flows) {
        if (std::exchange(entries_[other].visit, visit_) != visit_) {
          neighbours_.push_back(other);
        }
      }
    }
  }
}

void ActiveFlows::rate_neighbours() {
  if (neighbours_.size() == 1) {
    rates_.push_back({neighbours_[0], entries_[neighbours_[0]].flow.lone_rate});
    return;
  }
  std::sort(neighbours_.begin(), neighbours_.end(), [&](int a, int b) { return entries_[a].flow < entries_[b].flow; });
  sorted_flows_.clear();
  for (const int id : neighbours_) {
    sorted_flows_.push_back(entries_[id].flow);
  }
  auto known = known_rates_.find(sorted_flows_);
  if (known == known_rates_.end()) {
    constexpr std::size_t most_remembered = 2'000'000;
    if (remembered_ += neighbours_.size(); remembered_ > most_remembered) {
      known_rates_.clear();
      remembered_ = 0;
    }
    known = known_rates_.emplace(sorted_flows_, fair_rates(network_, sorted_flows_)).first;
  }
  for (std::size_t index = 0; index < neighbours_.size(); ++index) {
    rates_.push_back({neighbours_[index], known->second[index]});
  }
}

}  // namespace fabricsim
