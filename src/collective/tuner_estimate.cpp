// NCCL takes the algorithm and protocol with the least latency + size / rate, by a model of its own
// (src/graph/tuning.cc of 2.30). That model knows line rates and nothing of the transport, which is why its choice is
// not always the best.
#include "collective/tuner_estimate.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace fabricsim {
namespace {

class TunerView {
 public:
  explicit TunerView(const Request& request)
      : request_(request),
        group_(request.group),
        model_(*group_.library->tuner),
        caps_(model_.architectures.at(group_.gpu->architecture)),
        network_(group_.line_rate * model_.nic_share),
        levels_(std::bit_width(static_cast<unsigned>(group_.islands)) - 1.0) {}

  Seconds ring() const {
    const AssumedProtocol& assumed = protocol();
    Bandwidth rate = std::min(group_.inside_rate, network_) * assumed.ring_share;
    if (request_.protocol != Protocol::simple) {
      rate = std::min(rate,
                      request_.protocol == Protocol::ll ? caps_.ll.on(group_.islands) : channels() * caps_.ring_ll128);
    }
    const Seconds transfer = request_.size * bus_factor(request_.operation, group_.ranks) / rate;
    const bool has_network = group_.islands > 1;
    if (request_.operation == Operation::broadcast || request_.operation == Operation::reduce) {
      return assumed.ring.base + group_.ranks * (has_network ? assumed.ring.network : local(assumed.ring)) + transfer;
    }
    const Seconds local_step = std::max(local(assumed.ring), has_network ? assumed.post : Seconds{});
    const Seconds network_step = group_.widest == 1 ? assumed.tree.network : assumed.ring.network;
    const bool plateaus = has_network && request_.protocol == Protocol::simple && request_.passes() == 2;
    const Seconds pass = (group_.ranks - group_.islands) * local_step + (group_.islands - 1) * network_step;
    return (assumed.ring.base + request_.passes() * pass) * (plateaus ? caps_.ring_plateau : 1) + transfer;
  }

  Seconds tree() const {
    const AssumedProtocol& assumed = protocol();
    Bandwidth rate = std::min(tree_links() * model_.tree_share, channels() * caps_.tree.on(group_.islands));
    rate *= group_.islands == 1 ? assumed.lone_tree_share : assumed.tree_share;
    if (request_.protocol != Protocol::simple) {
      rate = std::min(rate, request_.protocol == Protocol::ll ? caps_.ll.on(group_.islands)
                                                              : channels() * caps_.tree_ll128.on(group_.islands));
    }
    const Seconds way_up = (group_.widest - 1) * local(assumed.tree) + levels_ * assumed.tree.network;
    return assumed.tree.base + 2 * way_up + 2 * request_.size / (rate * derating());
  }

  Seconds nvls() const {
    const Seconds latency = model_.nvls.nvlink + (group_.islands > 1 ? model_.nvls.network : Seconds{});
    return latency + nvls_bytes() / std::min(nvswitch_rate(), network_);
  }

  Seconds nvls_tree() const {
    Bandwidth rate = std::min(nvswitch_rate(), tree_links_outside());
    if (caps_.nvls_tree) {
      rate = std::min(rate, group_.gateways * caps_.nvls_tree->on(group_.islands));
    }
    const bool is_derated = caps_.derates_nvls_tree && group_.gpu->c2c <= Bandwidth{};
    return model_.nvls_tree.nvlink + 2 * levels_ * model_.nvls_tree.network +
           nvls_bytes() / (rate * (is_derated ? derating() : 1));
  }

  Seconds collnet() const {
    const Bandwidth rate = std::min(group_.inside_rate, request_.passes() * network_);
    return request_.passes() * (group_.widest - 1) * local(model_.collnet) + model_.collnet.network +
           request_.passes() * request_.size / rate;
  }

  Seconds pat() const {
    const AlgorithmCosts& costs = request_.algorithms();
    return model_.pat.base + levels_ * model_.pat.network + group_.ranks * costs.pat_rank_latency +
           request_.size / (std::min(group_.inside_rate, network_) * costs.pat_efficiency);
  }

 private:
  const AssumedProtocol& protocol() const { return of_protocol(model_, request_.protocol); }
  Seconds local(const AssumedLatencies& assumed) const { return group_.on_nvlink ? assumed.nvlink : assumed.pcie; }

  /// Its search finds one channel for each NIC, and within a node as many as leave each under its cap.
  double channels() const {
    const double least = std::ceil(std::min(group_.inside_rate, network_) / caps_.tree.one);
    return group_.islands > 1 && group_.gateways > 4
               ? group_.gateways
               : std::max<double>(least, group_.islands > 1 ? group_.gateways : 1);
  }

  /// Between two nodes, each half of the buffer crosses a NIC once.
  Bandwidth tree_links_outside() const { return network_ * (group_.islands == 2 ? 2 : 1); }
  Bandwidth tree_links() const { return std::min(group_.inside_rate, tree_links_outside()); }

  double derating() const {
    constexpr int first_size = 6;  // 2^6 bytes
    const std::vector<double>& factors = protocol().tree_by_size;
    const int index = std::ilogb(std::max(request_.size.value(), 1.0)) - first_size;
    return index >= 0 && index < std::ssize(factors) ? factors[index] : 1;
  }

  Bytes nvls_bytes() const {
    return request_.size * (request_.passes() == 2 ? bus_factor(Operation::all_reduce, group_.ranks) : 1);
  }

  /// An all-reduce pipelines its two halves through the switch.
  Bandwidth nvswitch_rate() const {
    const double heads = group_.islands > 1 ? group_.gateways : group_.ranks;
    const double of_operation = request_.passes() == 2 ? 2 : (group_.widest - 1.0) / group_.widest;
    return group_.inside_rate * caps_.nvls_share * std::max(heads - 1, 1.0) / heads * of_operation;
  }

  const Request& request_;
  const Profile& group_;
  const TunerModel& model_;
  const AssumedCaps& caps_;
  Bandwidth network_;
  double levels_;
};

}  // namespace

bool follows_tuner_model(const Profile& group) {
  const std::optional<TunerModel>& tuner = group.library->tuner;
  return tuner && tuner->architectures.contains(group.gpu->architecture) && group.ranks > 1 &&
         (group.islands == 1 || !group.transport->own_tuner);
}

std::optional<Seconds> tuner_estimate(Algorithm algorithm, const Request& request) {
  const TunerView view(request);
  switch (algorithm) {
    case Algorithm::ring:
      return view.ring();
    case Algorithm::tree:
      return view.tree();
    case Algorithm::nvls:
      return view.nvls();
    case Algorithm::nvls_tree:
      return view.nvls_tree();
    case Algorithm::collnet:
      return view.collnet();
    case Algorithm::pat:
      return view.pat();
    default:
      return std::nullopt;
  }
}

}  // namespace fabricsim
