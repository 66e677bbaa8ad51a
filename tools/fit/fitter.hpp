#pragma once

#include "fit/cases.hpp"
#include "fit/constants.hpp"

namespace fabricsim::fit {

struct FitOptions {
  LeastSquaresOptions solver;
  std::map<std::string, double> weights;  ///< by figure; 1 for the others
  bool forget = false;  ///< start from the middle of each constant's bounds, not from its file's value
  double step = 0.05;   ///< the share of each constant over which a linear fit takes its slopes
};

/// The points with the catalog's predictions. Adds why a case was refused to `refusals`.
std::vector<Point> predictions(const Catalog& catalog, const std::vector<Case>& cases,
                               std::vector<std::string>& refusals);

/// The constants' values with the least robust log error, rounded. The catalog is left reading them.
std::vector<double> fit_constants(Catalog& catalog, Constants& constants, const std::vector<Case>& cases,
                                  const FitOptions& options);

/// For each fold, a set of sources or GPUs: the values that a fit without its rows would give, if every error moved in
/// a straight line from where the catalog's values put it. That takes one iteration's predictions for all the folds.
std::vector<std::vector<double>> linear_refits(Catalog& catalog, Constants& constants, const std::vector<Case>& cases,
                                               const std::vector<std::vector<std::string>>& folds,
                                               const FitOptions& options);

}  // namespace fabricsim::fit
