#pragma once

#include <cstdint>
#include <vector>

#include "core/hash.hpp"
#include "fabric/fabric.hpp"

namespace fabricsim {

struct NicShare {
  int nic = 0;
  double share = 0;

  bool operator==(const NicShare&) const = default;
};

/// The GPUs that a group has in one node, and what each kind of step loads there. Rates are those of healthy links.
struct Subset {
  int kind = 0;
  int gpus = 0;
  std::uint64_t signature = 0;  ///< equal for subsets that are as fast in every way

  Route ring;  ///< a byte from each GPU to the next
  Bandwidth ring_rate;
  bool on_nvlink = true;

  Route ports_out;  ///< a byte from each GPU to the NVSwitch
  Route ports_in;
  Bandwidth port_rate;

  std::vector<NicShare> nics;  ///< shares add up to 1; empty if no NIC works
  Route out;                   ///< a byte that leaves the node, spread over `nics` from the GPUs nearest to them
  Route in;
  Route ring_out;  ///< `ring`, opened so that its last edge is `out`
  Bandwidth nic_rate;
  bool gpudirect = true;

  Route pairs;                     ///< a byte from each GPU to each other
  std::vector<NicShare> own_nics;  ///< how many of the GPUs each NIC serves
  Route own_traffic;               ///< a byte out of and into each GPU, through its own NICs

  Route to_host;  ///< a byte from each GPU to its socket's memory
  Route from_host;

  bool shares_rails_with(const Subset& other) const {
    return gpus == other.gpus && nics == other.nics && own_nics == other.own_nics;
  }
};

/// `gpus` count within the node.
Subset make_subset(const Fabric& fabric, const NodeVariant& variant, std::vector<int> gpus);

}  // namespace fabricsim
