#pragma once

#include "report/report.hpp"
#include "study/serving/server.hpp"

namespace fabricsim {

/// `most` is the heaviest load within the job's limits, where it has some and any load keeps them.
Report serving_report(const Scenario& scenario, const ModelServer& server, const ServingResult& result,
                      const std::optional<ServingResult>& most);

}  // namespace fabricsim
