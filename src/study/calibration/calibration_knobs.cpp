#include "study/calibration/calibration_knobs.hpp"

#include <algorithm>

#include "scenario/keys/cluster_keys.hpp"

namespace fabricsim {
namespace {

// How far a constant may move. Networks and their software differ far more among sites than the same GPU's kernels do.
constexpr double network_latency_ratio = 16;
constexpr double kernel_latency_ratio = 3;
constexpr double fastest_rate_ratio = 1.5;
constexpr double host_rate_ratio = 4;

/// A `field` is a function from a cluster to a reference into it.
class KnobList {
 public:
  KnobList(Cluster cluster, double least_share) : cluster_(std::move(cluster)), least_share_(least_share) {}

  template <class Field>
  void efficiency(const std::string& key, Field field) {
    const double start = field(cluster_);
    const double low = std::max(start * least_share_, least_efficiency);
    add(key, "", {start, low, 1}, [=](Cluster& cluster, double value) { field(cluster) = value; });
  }

  template <class Field>
  void rate(const std::string& key, Field field) {
    const double start = field(cluster_) / gigabyte_per_second;
    add(key, "GB/s", {start, start * least_share_, start * fastest_rate_ratio},
        [=](Cluster& cluster, double value) { field(cluster) = value * gigabyte_per_second; });
  }

  /// Of what a host's CPUs and memory do, which no datasheet bounds.
  template <class Field>
  void host_rate(const std::string& key, Field field) {
    const double start = field(cluster_) / gigabyte_per_second;
    add(key, "GB/s", {start, start * std::min(least_share_, 1 / host_rate_ratio), start * host_rate_ratio},
        [=](Cluster& cluster, double value) { field(cluster) = value * gigabyte_per_second; });
  }

  template <class Field, class Unit>
  void latency(const std::string& key, Field field, Unit unit, const std::string& unit_name, double widest_ratio) {
    const double start = field(cluster_) / unit;
    add(
        key, unit_name, {start, start / widest_ratio, start * widest_ratio},
        [=](Cluster& cluster, double value) { field(cluster) = value * unit; }, true);
  }

  const std::vector<CalibrationKnob>& knobs() const { return knobs_; }

 private:
  void add(const std::string& key, const std::string& unit, FitParameter range,
           std::function<void(Cluster&, double)> set, bool is_latency = false) {
    if (range.low > 0 && range.low < range.high && std::ranges::count(knobs_, key, &CalibrationKnob::key) == 0) {
      knobs_.push_back({key, unit, range, std::move(set), is_latency});
    }
  }

  Cluster cluster_;
  double least_share_;
  std::vector<CalibrationKnob> knobs_;
};

/// The name under which a catalog holds the entry, which may differ in case or dashes.
template <class Entry>
std::string name_in_catalog(const std::map<std::string, Entry>& entries, const std::string& name) {
  const auto found = std::ranges::find_if(entries, [&](const auto& entry) { return same_name(entry.first, name); });
  return found == entries.end() ? "" : found->first;
}

void add_link_knobs(KnobList& list, const LinkCatalog& links, const Node& node) {
  const std::string nvlink = name_in_catalog(links.nvlink, node.gpu.nvlink.kind);
  if (node.interconnect == Interconnect::nvswitch) {
    const std::string chip = name_in_catalog(links.nvswitch, links.nvlink.at(nvlink).switch_kind);
    list.efficiency(
        "cluster.links.nvswitch." + chip + ".efficiency", [=](Cluster & cluster) -> auto& {
          return cluster.links.nvswitch[chip].efficiency;
        });
  } else if (!nvlink.empty()) {
    list.efficiency(
        "cluster.links.nvlink." + nvlink + ".efficiency", [=](Cluster & cluster) -> auto& {
          return cluster.links.nvlink[nvlink].efficiency;
        });
  }
}

void add_network_knobs(KnobList& list, const Cluster& given) {
  const std::string kind = name_in_catalog(given.links.networks, given.network.kind);
  const std::string section = "cluster.links.networks." + kind;
  if (network_kind(given).thread_rate) {
    list.host_rate(
        section + ".thread_rate", [=](Cluster & cluster) -> auto& {
          return *cluster.links.networks[kind].thread_rate;
        });
  }
  const auto efficiency = [=](Cluster& cluster) -> double& {
    return cluster.network.efficiency ? *cluster.network.efficiency : cluster.links.networks[kind].efficiency;
  };
  list.efficiency(given.network.efficiency ? "cluster.network.efficiency" : section + ".efficiency", efficiency);
  const bool has_own_latency = given.network.latency.has_value();
  const auto latency = [=](Cluster& cluster) -> Seconds& {
    return cluster.network.latency ? *cluster.network.latency : cluster.links.networks[kind].latency;
  };
  list.latency(has_own_latency ? "cluster.network.latency" : section + ".latency", latency, microsecond, "us",
               network_latency_ratio);
  list.efficiency(
      section + ".send_efficiency", [=](Cluster & cluster) -> auto& {
        return cluster.links.networks[kind].send_efficiency;
      });
  for (const auto& [name, member] :
       {std::pair(".chunk_time", &NetworkKind::chunk_time), std::pair(".peer_latency", &NetworkKind::peer_latency)}) {
    const auto field = [kind, at = member](Cluster& cluster) -> Seconds& { return cluster.links.networks[kind].*at; };
    list.latency(section + name, field, microsecond, "us", kernel_latency_ratio);
  }
}

void add_host_knobs(KnobList& list, const Cluster& given, const Node& node) {
  const std::string architecture = node.gpu.architecture;
  const bool is_listed = given.library.architectures.contains(architecture);
  const std::string section =
      is_listed ? "cluster.library.architectures." + architecture : "cluster.library.other_architectures";
  const auto of_kernels = [=](auto member) {
    return [=](Cluster & cluster) -> auto& {
      KernelCosts& kernels =
          is_listed ? cluster.library.architectures[architecture] : cluster.library.other_architectures;
      return kernels.*member;
    };
  };
  list.latency(section + ".launch", of_kernels(&KernelCosts::launch), microsecond, "us", kernel_latency_ratio);
  if (given.library.kernels_on(architecture).pcie_launch) {
    const auto launch = [=](Cluster& cluster) -> Seconds& { return *of_kernels(&KernelCosts::pcie_launch)(cluster); };
    list.latency(section + ".pcie_launch", launch, microsecond, "us", kernel_latency_ratio);
  }
  list.latency(section + ".hop_scale", of_kernels(&KernelCosts::hop_scale), 1.0, "", kernel_latency_ratio);
  list.efficiency(section + ".nvls_efficiency", of_kernels(&KernelCosts::nvls_efficiency));
  // Hosts differ in their staging far more than PCIe links do in their efficiency.
  const auto staging = [usual = staging_rate_of(node, given.links)](Cluster& cluster) -> Bandwidth& {
    cluster.links.staging_rate = cluster.links.staging_rate.value_or(usual);
    return *cluster.links.staging_rate;
  };
  list.host_rate("cluster.links.staging_rate", staging);
  const std::string pcie = name_in_catalog(given.links.pcie, "gen" + std::to_string(node.pcie.generation.value_or(0)));
  list.efficiency(
      "cluster.links.pcie." + pcie + ".efficiency", [=](Cluster & cluster) -> auto& {
        return cluster.links.pcie[pcie].efficiency;
      });
  list.efficiency(section + ".pcie_efficiency", of_kernels(&KernelCosts::pcie_efficiency));
  if (given.library.kernels_on(architecture).pcie_rate) {
    list.rate(section + ".pcie_rate",
              [=](Cluster& cluster) -> Bandwidth& { return *of_kernels(&KernelCosts::pcie_rate)(cluster); });
  }
  list.rate(section + ".channel_rate", of_kernels(&KernelCosts::channel_rate));
  list.rate(section + ".send_channel_rate", of_kernels(&KernelCosts::send_channel_rate));
}

}  // namespace

std::vector<CalibrationKnob> network_knobs(const Cluster& cluster, double least_share) {
  KnobList list(cluster, least_share);
  add_network_knobs(list, cluster);
  return list.knobs();
}

std::vector<CalibrationKnob> node_knobs(const Cluster& cluster, double least_share) {
  KnobList list(cluster, least_share);
  const std::vector<NodeGroup> groups = node_groups(with_defaults(cluster));
  for (const NodeGroup& group : groups) {
    add_link_knobs(list, cluster.links, group.node);
  }
  for (const NodeGroup& group : groups) {
    add_host_knobs(list, cluster, group.node);
  }
  return list.knobs();
}

}  // namespace fabricsim
