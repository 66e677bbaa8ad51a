#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/quantity.hpp"

// What NCCL believes when it chooses an algorithm and a protocol. No time that fabricsim reports comes from these.
namespace fabricsim {

/// One algorithm under one protocol.
struct AssumedLatencies {
  Seconds base;
  Seconds nvlink;
  Seconds pcie;
  Seconds network;
};

struct AssumedProtocol {
  AssumedLatencies ring;
  AssumedLatencies tree;
  Seconds post;
  double ring_share = 1;
  double tree_share = 1;
  double lone_tree_share = 1;
  std::vector<double> tree_by_size;  ///< from 64 bytes, one for each doubling
};

struct RatesByNodes {
  Bandwidth one;
  Bandwidth two;
  Bandwidth more;

  Bandwidth on(int nodes) const {
    if (nodes == 1) {
      return one;
    }
    return nodes == 2 ? two : more;
  }
};

/// On one architecture of GPU. All but `ll` are of one channel.
struct AssumedCaps {
  RatesByNodes ll;
  Bandwidth ring_ll128;
  RatesByNodes tree_ll128;
  RatesByNodes tree;
  std::optional<RatesByNodes> nvls_tree;
  double nvls_share = 1;
  bool derates_nvls_tree = false;
  double ring_plateau = 1;
};

struct TunerModel {
  AssumedProtocol ll;
  AssumedProtocol ll128;
  AssumedProtocol simple;
  AssumedLatencies nvls;
  AssumedLatencies nvls_tree;
  AssumedLatencies collnet;
  AssumedLatencies pat;
  double nic_share = 1;
  double tree_share = 1;
  std::map<std::string, AssumedCaps> architectures;
};

}  // namespace fabricsim
