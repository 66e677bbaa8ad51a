#pragma once

#include "report/report.hpp"
#include "study/serving/server.hpp"

namespace fabricsim {

/// The keys that `simulate` and every study give for a serving job.
Json serving_json(const ModelServer& server, const ServingResult& result);

}  // namespace fabricsim
