#pragma once

#include <cmath>

#include "study/simulate.hpp"

// How sure an answer about a training job is. docs/accuracy.md says where the widths come from.
namespace fabricsim {

/// Four real runs in five should lie inside.
template <class Value>
struct Range {
  Value low;
  Value high;
};

/// Half of the range of the job's step time, as a natural logarithm. It grows with the share of the step that waits
/// for links and hosts, and with each thing in the job that no published run has.
double spread_of(const JobResult& job);

/// Of a value that is in proportion to the job's step time, as days and dollars are.
template <class Value>
Range<Value> range_of(const JobResult& job, Value value) {
  const double factor = std::exp(spread_of(job));
  return {value / factor, value * factor};
}

/// The share by which one of two jobs may lead, and the two still be too close to call. On the same GPUs and software,
/// most of the error is common to both.
double margin_between(const JobResult& one, const JobResult& other);

}  // namespace fabricsim
