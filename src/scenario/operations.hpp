#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "core/quantity.hpp"
#include "scenario/key.hpp"

// What running a cluster for weeks involves besides its steps. operations_keys.cpp explains each field and its default.
namespace fabricsim {

struct PartCost {
  double usd = 0;
  Watts power;
};

struct PartsAtSpeed {
  Bandwidth speed;
  PartCost switch_port;
  PartCost nic;
  PartCost copper;
  PartCost transceiver;
};

/// What the parts of a network cost and draw. The figures are in topologies/parts.
struct PartList {
  std::string date;
  std::string source;
  std::map<std::string, PartsAtSpeed> speeds;
};

/// In US dollars. Only the network's parts have default prices.
struct Prices {
  std::optional<double> gpu_hour;
  std::optional<double> node;
  std::optional<double> network_switch;
  std::optional<double> cable;
  std::optional<double> nic;
  PartList parts;
  std::optional<double> kwh;
  Seconds lifetime = 5 * 365.25 * day;
};

struct Power {
  std::optional<Watts> node;
  double node_over_gpus = 1.82;
  double load = 0.82;
  std::optional<Watts> network_switch;
  double pue = 1.58;
};

struct Failures {
  Seconds gpu_mtbf = 50'700 * hour;
  Seconds restart{750};
};

struct Checkpoints {
  std::optional<Bytes> size;
  Bandwidth bandwidth_per_gpu{122e6};
  std::optional<Seconds> time;
  std::optional<Seconds> interval;
};

struct Operations {
  Prices prices;
  Power power;
  Failures failures;
  Checkpoints checkpoints;
};

/// Sections of the scenario's top level.
Keys keys_of(Operations& operations);

/// Where the default of a notable key, such as `power.pue`, comes from, and its date.
std::string_view source_of_default(std::string_view dotted_key);

}  // namespace fabricsim
