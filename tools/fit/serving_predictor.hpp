#pragma once

#include <map>
#include <memory>

#include "fit/cases.hpp"
#include "workload/serving/serving_engine.hpp"

namespace fabricsim::fit {

enum class ServingFigure { tpot, rate, ttft };
constexpr auto names_of(ServingFigure /*tag*/) {
  return std::array{"time per output token", "output tokens per second", "time to first token"};
}

/// Reads each engine again only when one of its files has changed.
class EngineReader {
 public:
  struct Reading {
    ServingEngine engine;
    std::shared_ptr<const Origins> origins;
    std::map<std::string, std::shared_ptr<const Tree>> files;
  };
  const Reading& read(const Catalog& catalog, const std::string& name);

 private:
  std::map<std::string, Reading> readings_;
};

/// A fit to serving moves the engines alone, so a row keeps its cluster and the times of its kernels.
class ServingPredictor {
 public:
  ServingPredictor(Tree document, std::string engine, std::vector<ServingFigure> figures,
                   std::shared_ptr<EngineReader> engines)
      : document_(std::move(document)),
        engine_(std::move(engine)),
        figures_(std::move(figures)),
        engines_(std::move(engines)) {}

  Prediction operator()(const Catalog& catalog);

 private:
  struct Service;

  Tree document_;
  std::string engine_;
  std::vector<ServingFigure> figures_;
  std::shared_ptr<EngineReader> engines_;
  std::shared_ptr<Service> service_;
};

}  // namespace fabricsim::fit
