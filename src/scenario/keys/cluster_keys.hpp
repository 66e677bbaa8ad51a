#pragma once

#include "fabric/cluster.hpp"
#include "scenario/key.hpp"

namespace fabricsim {

inline constexpr std::string_view node_catalog = "topologies/nodes";
inline constexpr std::string_view cluster_catalog = "topologies/clusters";
inline constexpr std::string_view link_catalog = "topologies/links";
inline constexpr std::string_view library_catalog = "topologies/libraries";

/// Bounds, in base units, that keep every rate and time of the fabric finite.
inline constexpr double slowest_link = 1e3;
inline constexpr double fastest_link = 1e16;
inline constexpr double longest_latency = 100;
inline constexpr double least_efficiency = 1e-3;

Keys keys_of(Cluster& cluster);
Keys keys_of(Node& node);
/// Those of a network that say how its switches are wired.
Keys wiring_keys_of(Network& network);
Keys keys_of(Spread& spread);
Keys keys_of(SiteSpreads& spreads);
Keys keys_of(LinkCatalog& links);
Keys keys_of(ExpertCosts& costs);
Keys keys_of(AssumedLatencies& assumed);
Keys keys_of(AssumedProtocol& protocol);
Keys keys_of(RatesByNodes& rates);
Keys keys_of(AssumedCaps& caps);
Keys keys_of(TunerModel& tuner);
Keys keys_of(Library& library);

Key rate_key(std::string_view name, Bandwidth& field, std::string_view help);
Key rate_key(std::string_view name, std::optional<Bandwidth>& field, std::string_view help);
Key latency_key(std::string_view name, Seconds& field, std::string_view help);
Key share_key(std::string_view name, double& field, std::string_view help);

}  // namespace fabricsim
