#include "api/fabricsim.hpp"

#include <stdexcept>

#include "input/scenario_reader.hpp"
#include "report/render/data_renderers.hpp"
#include "report/simulate/simulate_report.hpp"

namespace fabricsim {
namespace {

Prediction prediction_of(const Scenario& scenario) {
  try {
    const Report report = simulate_report(scenario, simulate(scenario));
    return {report.json.at("step_time_s").get<double>(), render_json(report)};
  } catch (const InputError& error) {
    throw locate(error, *scenario.origins);
  }
}

}  // namespace

Prediction v1::simulate(const std::string& job, const std::vector<std::string>& settings, const std::string& catalogs) {
  try {
    std::vector<Setting> parsed;
    parsed.reserve(settings.size());
    for (const std::string& setting : settings) {
      parsed.push_back(parse_setting(setting));
    }
    return prediction_of(read_scenario(catalogs.empty() ? Catalog() : Catalog(catalogs), job, parsed));
  } catch (const InputError& error) {
    throw std::invalid_argument(error.what());
  }
}

}  // namespace fabricsim
