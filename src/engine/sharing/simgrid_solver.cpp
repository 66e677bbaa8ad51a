#include "engine/sharing/simgrid_solver.hpp"

#include <xbt/log.h>
// After another of its headers: that of SimGrid 3.32 uses macros that it does not include.
#include <simgrid/version.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <csignal>
#include <memory>
#include <mutex>
#include <simgrid/kernel/resource/Model.hpp>
#include <simgrid/kernel/routing/NetZoneImpl.hpp>
#include <simgrid/s4u/Comm.hpp>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Host.hpp>
#include <simgrid/s4u/Link.hpp>
#include <stdexcept>
#include <utility>

namespace fabricsim {
namespace {

namespace s4u = simgrid::s4u;
namespace resource = simgrid::kernel::resource;
namespace routing = simgrid::kernel::routing;

/// Sends the next flow over whatever links it is told.
class ScriptedZone final : public routing::NetZoneImpl {
 public:
#if SIMGRID_VERSION_MAJOR >= 4
  explicit ScriptedZone(const s4u::Engine& engine) : NetZoneImpl("fabric") {
    set_parent(engine.get_netzone_root()->get_impl());
  }
#else
  /// The first zone becomes the root.
  explicit ScriptedZone(const s4u::Engine& /*engine*/) : NetZoneImpl("fabric") {}

  s4u::Host* add_host(const std::string& name, const std::vector<double>& speeds) { return create_host(name, speeds); }
  s4u::Link* add_link(const std::string& name, const std::vector<double>& rates) { return create_link(name, rates); }
#endif

  std::vector<simgrid::kernel::resource::StandardLinkImpl*> next_route;

 private:
  void get_local_route(const routing::NetPoint* /*source*/, const routing::NetPoint* /*destination*/,
                       routing::Route* route, double* /*latency*/) override {
    route->link_list_ = next_route;
  }
};

/// SimGrid takes over these signals for its actors, of which we have none.
class KeepSignalHandlers {
 public:
  KeepSignalHandlers() {
    for (std::size_t index = 0; index < signals.size(); ++index) {
      sigaction(signals[index], nullptr, &handlers_[index]);
    }
    sigaltstack(nullptr, &stack_);
  }
  ~KeepSignalHandlers() {
    for (std::size_t index = 0; index < signals.size(); ++index) {
      sigaction(signals[index], &handlers_[index], nullptr);
    }
    sigaltstack(&stack_, nullptr);
  }

 private:
  static constexpr std::array signals{SIGINT, SIGSEGV};
  std::array<struct sigaction, signals.size()> handlers_{};
  stack_t stack_{};
};

/// The default model imitates TCP.
void choose_plain_sharing() {
  constexpr bool has_new_names = SIMGRID_VERSION >= 33400;
  for (const char* option :
       {"network/model:CM02", "network/crosstraffic:0", "network/TCP-gamma:1e30", "network/optim:Full",
        has_new_names ? "precision/work-amount:1e-12" : "maxmin/precision:1e-12",
        has_new_names ? "precision/timing:1e-12" : "surf/precision:1e-12"}) {
    s4u::Engine::set_config(option);
  }
}

/// Two hosts and a pool of links. Its clock never moves: flows are started, asked for their rates, and cancelled.
class Platform {
 public:
  explicit Platform(std::size_t link_count) {
    const KeepSignalHandlers keep;
    xbt_log_control_set("root.thresh:critical");
    engine_ = std::make_unique<s4u::Engine>("fabricsim");
    static std::once_flag configured;  // options outlive an engine, and may be set only once
    std::call_once(configured, choose_plain_sharing);
    zone_ = new ScriptedZone(*engine_);  // the engine owns its zones
    source_ = zone_->add_host("source", {1.0});
    destination_ = zone_->add_host("destination", {1.0});
    for (std::size_t index = 0; index < link_count; ++index) {
      links_.push_back(zone_->add_link(std::to_string(index), {1.0}));
    }
    zone_->seal();
    engine_->seal_platform();
  }

  std::size_t link_count() const { return links_.size(); }

  void start(const std::vector<RoutedFlow>& flows) {
    for (const RoutedFlow& flow : flows) {
      zone_->next_route.clear();
      for (const Crossing& crossing : flow.route) {
        zone_->next_route.insert(zone_->next_route.end(), crossing.times, links_[crossing.link]->get_impl());
      }
      constexpr std::uint64_t any_payload = 1'000'000'000;
      transfers_.push_back(s4u::Comm::sendto_async(source_, destination_, any_payload));
    }
    find_actions();
    for (std::size_t flow = 0; flow < flows.size(); ++flow) {
      actions_[flow]->set_bound(flows[flow].most_rate);
    }
  }

  std::vector<double> rates(const std::vector<double>& capacities) {
    for (std::size_t link = 0; link < capacities.size(); ++link) {
      links_[link]->set_bandwidth(capacities[link]);
    }
    actions_.front()->get_model()->next_occurring_event(0);
    std::vector<double> found;
    found.reserve(actions_.size());
    for (const resource::Action* action : actions_) {
      found.push_back(action->get_rate());
    }
    return found;
  }

  void cancel() {
    for (const s4u::CommPtr& transfer : transfers_) {
      transfer->cancel();
    }
    engine_->run();  // lets SimGrid release them
    transfers_.clear();
  }

 private:
  /// A transfer's rate is its action's, and only the action knows the other.
  void find_actions() {
    using Owned = std::pair<const void*, resource::Action*>;
    std::vector<Owned> started;
    for (resource::Model* model : engine_->get_all_models()) {
      for (resource::Action& action : *model->get_started_action_set()) {
        started.emplace_back(action.get_activity(), &action);
      }
    }
    std::ranges::sort(started, {}, &Owned::first);
    actions_.clear();
    for (const s4u::CommPtr& transfer : transfers_) {
      const void* activity = static_cast<const s4u::Activity&>(*transfer).get_impl();
      const auto found = std::ranges::lower_bound(started, activity, {}, &Owned::first);
      if (found == started.end() || found->first != activity) {
        throw std::runtime_error("SimGrid did not start a flow");
      }
      actions_.push_back(found->second);
    }
  }

  std::unique_ptr<s4u::Engine> engine_;
  ScriptedZone* zone_ = nullptr;
  s4u::Host* source_ = nullptr;
  s4u::Host* destination_ = nullptr;
  std::vector<s4u::Link*> links_;
  std::vector<s4u::CommPtr> transfers_;
  std::vector<resource::Action*> actions_;  ///< of each transfer
};

bool is_positive(double number) { return std::isfinite(number) && number > 0; }

std::vector<double> corrected_rates(Platform& platform, std::vector<double> capacities,
                                    const CapacityCorrection& corrected) {
  std::vector<double> rates;
  while (!capacities.empty()) {
    if (!std::ranges::all_of(capacities, is_positive)) {
      throw std::invalid_argument("a link has no capacity");
    }
    rates = platform.rates(capacities);
    if (!std::ranges::all_of(rates, is_positive)) {
      throw std::runtime_error("SimGrid gave a flow no rate");
    }
    capacities = corrected(rates);
  }
  return rates;
}

}  // namespace

std::vector<double> simgrid_rates(const std::vector<RoutedFlow>& flows, std::vector<double> capacities,
                                  const CapacityCorrection& corrected) {
  // SimGrid aborts the process on what it dislikes, so nothing doubtful may reach it.
  const auto is_sound = [](const RoutedFlow& flow) { return is_positive(flow.most_rate) && !flow.route.empty(); };
  if (flows.empty() || !std::ranges::all_of(flows, is_sound)) {
    throw std::invalid_argument("a flow has no link or no rate");
  }
  static std::mutex turn;
  const std::lock_guard lock(turn);
  // Never destroyed: SimGrid's own globals may be gone by then.
  static auto& platform = *new std::unique_ptr<Platform>;
  if (!platform || platform->link_count() < capacities.size()) {
    constexpr std::size_t smallest_pool = 64;
    platform.reset();  // a sealed platform takes no new links
    platform = std::make_unique<Platform>(std::max(smallest_pool, 2 * capacities.size()));
  }
  const auto cancel = [](Platform* busy) { busy->cancel(); };
  const std::unique_ptr<Platform, decltype(cancel)> in_use(platform.get());
  in_use->start(flows);
  return corrected_rates(*in_use, std::move(capacities), corrected);
}

}  // namespace fabricsim
