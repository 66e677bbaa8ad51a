#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "cli/output.hpp"
#include "fit/job.hpp"

namespace {

using namespace fabricsim;

int run_tool(int argc, char** argv) {
  fit::FitJob job;
  std::string table;
  std::vector<std::pair<std::string, double>> weights;
  LeastSquaresOptions& solver = job.options.solver;
  CLI::App app("Fits the catalogs' marked constants to measurements. See docs/fitting.md.", "fabricsim-fit");
  app.add_option("DATA", job.data, "The folder that holds TABLE.csv")->required();
  app.add_option("TABLE", table, "kernels, collectives, training or serving")->required();
  app.add_flag("--score", job.score_only, "Fit nothing: score the catalogs as they are");
  app.add_flag("--write", job.write, "Write the fitted values into the catalog files");
  app.add_option("--constants", job.constants, "Fit only those with any of these in their file or key")->delimiter(',');
  app.add_option("--only", job.only, "Use only the rows of these sources or GPUs")->delimiter(',');
  app.add_option("--hold-out", job.hold_out, "Fit without these sources or GPUs, and score them")->delimiter(',');
  app.add_option("--hold-out-each", job.hold_out_each, "source or gpu: hold out each in turn");
  app.add_option("--together", job.together, "A+B,C+D: sources that are held out as one")->delimiter(',');
  app.add_flag("--linear", job.linear, "Fit on straight lines through the catalogs' values: far quicker");
  app.add_option("--step", job.options.step, "The share of each constant over which --linear takes its slopes")
      ->check(CLI::Range(1e-6, 0.9))
      ->capture_default_str();
  app.add_flag("--forget", job.options.forget, "Start each constant from the middle of its bounds");
  app.add_option("--sample", job.sample, "Fit on at most this many rows of each source and GPU")
      ->check(CLI::PositiveNumber);
  app.add_option("--weight", weights, "FIGURE WEIGHT: how much a figure counts; 1 by default")
      ->check(CLI::Range(0.0, 1e6).application_index(1));
  app.add_option("--iterations", solver.iterations, "The most iterations")
      ->check(CLI::Range(0, 10000))
      ->capture_default_str();
  app.add_option("--pull", solver.pull, "The pull to the starting values")
      ->check(CLI::Range(0.0, 1e6))
      ->capture_default_str();
  app.add_option("--csv", job.csv, "Write each scored row with its prediction to this file");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  job.table = parse_enum<fit::TableName>(table);
  job.options.weights.insert(weights.begin(), weights.end());
  solver.progress = [](int iteration, double loss) {
    fmt::print(stderr, "iteration {}: loss {:.5f}\n", iteration, loss);
  };
  Catalog catalog;
  write_standard_output(fit::run_job(catalog, job));
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run_tool(argc, argv);
  } catch (const InputError& error) {
    std::fprintf(stderr, "fabricsim-fit: %s\n", error.what());
    return 2;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "fabricsim-fit: %s\n", error.what());
    return 1;
  }
}
