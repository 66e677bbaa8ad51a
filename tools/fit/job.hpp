#pragma once

#include "fit/fitter.hpp"

namespace fabricsim::fit {

/// What one run of the tool is asked to do. docs/fitting.md explains each field as its flag.
struct FitJob {
  std::filesystem::path data;
  TableName table = TableName::kernels;
  std::vector<std::string> constants;
  std::vector<std::string> only;
  std::vector<std::string> hold_out;
  std::string hold_out_each;          ///< `source`, `gpu`, or empty
  std::vector<std::string> together;  ///< each `a+b+c`: sources of one publisher
  bool linear = false;
  std::size_t sample = 0;
  bool score_only = false;
  bool write = false;
  std::string csv;
  FitOptions options;
};

/// Does the job, and returns what to print.
std::string run_job(Catalog& catalog, const FitJob& job);

}  // namespace fabricsim::fit
