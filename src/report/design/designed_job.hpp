#pragma once

#include "report/report.hpp"
#include "study/design/design.hpp"

namespace fabricsim {

/// What the report of a design says of a job on one network, whether it trains or serves.
struct DesignedJob {
  std::string measure;  ///< that networks are judged by: "Step time"
  std::string title;    ///< of its column: "step"
  std::string cell;     ///< "6.1 s"
  std::string phrase;   ///< "a step of 6.1 s"
  Pace pace;
  std::string layout;
  std::string legend;  ///< of that
  std::string bottleneck;
  std::vector<std::string> cautions;
  chart::Bar parts;  ///< with no label or note
  chart::Axis parts_axis;
};

DesignedJob designed_job(const JobResult& job);
DesignedJob designed_job(const ServedJob& job);

/// With these the job as it is written has the layout.
KeyValues layout_settings(const JobResult& job, const Origins& origins);
KeyValues layout_settings(const ServedJob& job, const Origins& origins);

}  // namespace fabricsim
