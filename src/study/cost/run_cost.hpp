#pragma once

#include <optional>

#include "fabric/network/inventory.hpp"
#include "scenario/operations.hpp"
#include "study/cost/goodput.hpp"
#include "study/cost/network_bill.hpp"
#include "study/simulate.hpp"

namespace fabricsim {

/// What holding a cluster takes, whatever it runs.
struct Upkeep {
  Count nodes = 0;
  Count gpus = 0;
  Inventory inventory;
  NetworkBill network;
  Watts peak_power;  ///< of the site, with every node at its rating
  Watts mean_power;  ///< of the site, in training
  std::optional<double> purchase_usd;
  std::optional<double> usd_per_hour;
};

/// Throws if the prices disagree. An empty `inventory` leaves the network out.
Upkeep upkeep_of(const Cluster& cluster, const Inventory& inventory, const Operations& operations);

/// As `upkeep_of` the whole fabric, for a report that shows the network's cost even if the cluster is rented.
Upkeep costs_of(const Fabric& fabric, const Operations& operations);

/// Without the prices of switches and cables unless the cluster is bought.
Operations without_unused_prices(Operations operations);

/// Training `training.tokens` to the end, with failures and checkpoints.
struct RunCost {
  Seconds time;
  double gpu_hours = 0;
  Joules energy;
  std::optional<double> usd;
};

/// A job in one layout on one cluster, over the long run.
struct Campaign {
  JobResult job;
  Upkeep upkeep;
  Goodput goodput;
  std::optional<RunCost> run;  ///< where the job gives `training.tokens`
};

/// Of a job that trains a model.
Campaign campaign_of(const Fabric& fabric, JobResult job, const Operations& operations);

}  // namespace fabricsim
