#include "collective/placement/subset.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "collective/placement/ring_search.hpp"

namespace fabricsim {
namespace {

/// Adds routes up, link by link.
class RouteSum {
 public:
  RouteSum& add(const Route& route, double weight = 1) {
    for (const LinkLoad& load : route) {
      weights_[load.link] += load.weight * weight;
    }
    return *this;
  }

  Route route() const {
    Route sum;
    for (const auto& [link, weight] : weights_) {
      sum.push_back({link, weight});
    }
    return sum;
  }

 private:
  std::map<LinkId, double> weights_;
};

/// Rounded to a float, so that the order in which weights were added cannot tell two like subsets apart.
Bandwidth rate_of(const Route& route, const NodeWiring& wiring) {
  double strain = 0;
  for (const LinkLoad& load : route) {
    strain = std::max(strain, load.weight / wiring.links()[load.link].link.capacity.value());
  }
  return Bandwidth(route.empty() ? 0 : static_cast<float>(1 / strain));
}

/// A GPU that feeds a NIC, with its share of what leaves the node.
struct Gateway {
  int gpu = 0;
  int nic = 0;
  double share = 0;
};

std::vector<Gateway> nearest_gateways(const NodeWiring& wiring, const NicAssignment& nics,
                                      const std::vector<int>& gpus) {
  const PcieTree& tree = wiring.pcie();
  std::map<int, std::map<PcieDistance, std::vector<int>>> users;
  // Over sockets the library finds no GPU nearer to a NIC than another, and uses the two ends of its chain.
  const bool only_ends = wiring.has_sockets() && gpus.size() > 2;
  for (const int gpu : only_ends ? std::vector{gpus.front(), gpus.back()} : gpus) {
    for (const int nic : nics[gpu]) {
      users[nic][wiring.has_sockets() ? PcieDistance{} : tree.distance(tree.gpu(gpu), tree.nic(nic))].push_back(gpu);
    }
  }
  const auto capacity = [&](LinkId link) { return wiring.links()[link].link.capacity.value(); };
  std::vector<Gateway> gateways;
  std::map<int, double> asked;
  for (const auto& [nic, by_distance] : users) {
    const std::vector<int>& nearest = by_distance.begin()->second;
    for (const int gpu : nearest) {
      gateways.push_back({gpu, nic, capacity(wiring.nic_out(nic)) / static_cast<double>(nearest.size())});
      asked[gpu] += gateways.back().share;
    }
  }
  // A GPU with more NICs than its own link can feed gets no more than that link's share.
  double total = 0;
  for (Gateway& gateway : gateways) {
    gateway.share *= std::min(1.0, capacity(tree.up(tree.gpu(gateway.gpu))) / asked[gateway.gpu]);
    total += gateway.share;
  }
  for (Gateway& gateway : gateways) {
    gateway.share /= total;
  }
  return gateways;
}

std::vector<RingEdge> ring_edges(const NodeWiring& wiring, const std::vector<int>& gpus) {
  if (gpus.size() < 2) {
    return {};
  }
  // Behind a switch any one ring loads the ports as all would, so the search is given no links.
  NvlinkMatrix links(gpus.size(), std::vector<int>(gpus.size()));
  for (std::size_t from = 0; !wiring.has_switch() && from < gpus.size(); ++from) {
    std::ranges::transform(gpus, links[from].begin(), [&](int to) { return wiring.nvlinks(gpus[from], to); });
  }
  std::vector<RingEdge> edges = find_rings(links);
  for (RingEdge& edge : edges) {
    edge = {gpus[edge.from], gpus[edge.to], edge.share};
  }
  return edges;
}

/// A ring that enters at a gateway ends at the GPU before it. That GPU hands over on NVLink, or goes to the NIC itself.
Route opened_ring(const NodeWiring& wiring, const std::vector<RingEdge>& edges, const std::vector<Gateway>& gateways) {
  RouteSum sum;
  for (const RingEdge& edge : edges) {
    const bool hands_over = wiring.nvlinks(edge.from, edge.to) > 0;
    double staying = 1;
    for (const Gateway& gateway : gateways) {
      if (gateway.gpu == edge.to) {
        sum.add(wiring.route_to_nic(hands_over ? edge.to : edge.from, gateway.nic), edge.share * gateway.share);
        staying -= hands_over ? 0 : gateway.share;
      }
    }
    if (staying > 1e-9) {
      sum.add(wiring.peer_route(edge.from, edge.to), edge.share * staying);
    }
  }
  return sum.route();
}

std::vector<NicShare> listed(const std::map<int, double>& shares) {
  std::vector<NicShare> list;
  list.reserve(shares.size());
  for (const auto& [nic, share] : shares) {
    list.push_back({nic, share});
  }
  return list;
}

void add_ring_routes(Subset& subset, const NodeWiring& wiring, const NicAssignment& nics,
                     const std::vector<int>& gpus) {
  const std::vector<RingEdge> edges = ring_edges(wiring, gpus);
  RouteSum ring;
  for (const RingEdge& edge : edges) {
    ring.add(wiring.peer_route(edge.from, edge.to), edge.share);
    subset.on_nvlink = subset.on_nvlink && wiring.nvlinks(edge.from, edge.to) > 0;
  }
  subset.ring = ring.route();
  subset.ring_rate = rate_of(subset.ring, wiring);

  const std::vector<Gateway> gateways = nearest_gateways(wiring, nics, gpus);
  RouteSum out;
  RouteSum in;
  std::map<int, double> shares;
  for (const Gateway& gateway : gateways) {
    out.add(wiring.route_to_nic(gateway.gpu, gateway.nic), gateway.share);
    in.add(wiring.route_from_nic(gateway.nic, gateway.gpu), gateway.share);
    shares[gateway.nic] += gateway.share;
    subset.gpudirect = subset.gpudirect && wiring.has_gpudirect(gateway.gpu, gateway.nic);
  }
  subset.nics = listed(shares);
  subset.out = out.route();
  subset.in = in.route();
  subset.nic_rate = rate_of(out.add(subset.in).route(), wiring);
  subset.ring_out = edges.empty() ? subset.out : opened_ring(wiring, edges, gateways);
}

void add_direct_routes(Subset& subset, const NodeWiring& wiring, const NicAssignment& nics,
                       const std::vector<int>& gpus) {
  RouteSum pairs;
  RouteSum own;
  RouteSum to_host;
  RouteSum from_host;
  std::map<int, double> served;
  for (const int gpu : gpus) {
    for (const int peer : gpus) {
      if (peer != gpu) {
        pairs.add(wiring.relayed_route(gpu, peer));
      }
    }
    for (const int nic : nics[gpu]) {
      const double share = 1.0 / static_cast<double>(nics[gpu].size());
      own.add(wiring.route_to_nic(gpu, nic), share).add(wiring.route_from_nic(nic, gpu), share);
      served[nic] += share;
    }
    to_host.add(wiring.route_to_host(gpu));
    from_host.add(wiring.route_from_host(gpu));
    if (wiring.has_switch()) {
      subset.ports_out.push_back({wiring.port_out(gpu), 1});
      subset.ports_in.push_back({wiring.port_in(gpu), 1});
    }
  }
  subset.pairs = pairs.route();
  subset.own_traffic = own.route();
  subset.to_host = to_host.route();
  subset.from_host = from_host.route();
  subset.own_nics = listed(served);
  subset.port_rate = rate_of(subset.ports_out, wiring);
}

}  // namespace

Subset make_subset(const Fabric& fabric, const NodeVariant& variant, std::vector<int> gpus) {
  std::ranges::sort(gpus);
  const NodeWiring& wiring = fabric.wiring(variant.kind);
  Subset subset{.kind = variant.kind, .gpus = static_cast<int>(gpus.size())};
  add_ring_routes(subset, wiring, variant.nics, gpus);
  add_direct_routes(subset, wiring, variant.nics, gpus);

  const auto nics = static_cast<int>(subset.nics.size());
  for (const int fact : {subset.kind, subset.gpus, nics, int{subset.on_nvlink}, int{subset.gpudirect}}) {
    subset.signature = hash_with(subset.signature, fact);
  }
  const Bandwidth through = rate_of(RouteSum().add(subset.ring_out).add(subset.in).route(), wiring);
  const Bandwidth beside = rate_of(RouteSum().add(subset.ring).add(subset.out).add(subset.in).route(), wiring);
  for (const Bandwidth rate : {subset.ring_rate, subset.nic_rate, through, beside}) {
    subset.signature = hash_with(subset.signature, std::bit_cast<std::uint64_t>(rate.value()));
  }
  return subset;
}

}  // namespace fabricsim
