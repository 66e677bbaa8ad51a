#include "fit/serving_predictor.hpp"

#include <algorithm>

#include "input/scenario_reader.hpp"
#include "scenario/bind.hpp"
#include "scenario/keys/serving_keys.hpp"
#include "study/serving/server.hpp"

namespace fabricsim::fit {

const EngineReader::Reading& EngineReader::read(const Catalog& catalog, const std::string& name) {
  Reading& reading = readings_[name];
  if (reading.origins && std::ranges::all_of(reading.files, [&](const auto& file) {
        return catalog.document(file.first) == file.second;
      })) {
    return reading;
  }
  reading.origins =
      std::make_shared<Origins>(read_preset(catalog, key("engine", reading.engine, "").presets(engine_catalog), name));
  for (const auto& [key, origin] : *reading.origins) {
    if (const std::string& file = origin.location.file; file.ends_with(".yaml")) {
      reading.files[file] = catalog.document(file);
    }
  }
  return reading;
}

struct ServingPredictor::Service {
  explicit Service(const Scenario& scenario)
      : job(serving_job(scenario)), fabric(scenario.cluster), kernels(shared_kernels(fabric)) {}

  ServingJob job;
  Fabric fabric;
  SharedKernels kernels;
};

Prediction ServingPredictor::operator()(const Catalog& catalog) {
  if (!service_) {
    service_ = std::make_shared<Service>(read_scenario(catalog, document_));
  }
  const EngineReader::Reading& reading = engines_->read(catalog, engine_);
  service_->job.serving.engine = reading.engine;
  ModelServer server(service_->fabric, service_->job, {}, service_->kernels);
  const ServingResult result = server.run(server.own_load());
  const std::array values{result.tpot.mean.value(), result.output_tokens_per_s, result.ttft.mean.value()};
  Prediction prediction{.origins = reading.origins};
  for (const ServingFigure figure : figures_) {
    prediction.values.push_back(values[static_cast<std::size_t>(figure)]);
  }
  return prediction;
}

}  // namespace fabricsim::fit
