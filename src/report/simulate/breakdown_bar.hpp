#pragma once

#include "report/chart.hpp"
#include "study/simulate.hpp"

namespace fabricsim::chart {

/// A part has the same colour on every page: compute is cool, communication warm, and waiting grey.
Series series_of(Part part);

/// With the range of a job that trains a model.
Bar breakdown_bar(const JobResult& job, std::string label, std::string note);

/// Of a value that is in proportion to the step time.
Interval range_interval(const JobResult& job, double value);

}  // namespace fabricsim::chart
