#pragma once

#include "commands/command.hpp"
#include "report/launch/serving_launch.hpp"
#include "report/launch/training_launch.hpp"

namespace fabricsim {

/// A tool whose settings `--emit` writes.
struct LaunchTarget {
  std::string_view name;
  LaunchSettings (*training)(const TrainingLaunch&) = nullptr;
  LaunchSettings (*serving)(const server::Deployment&) = nullptr;
};

/// `whose` is "the job's" or the like.
Option emit_option(std::string_view whose);

/// What `--emit` names; null without it. Throws unless that tool starts the scenario's kind of work.
const LaunchTarget* launch_target(const Invocation& invocation, const Scenario& scenario);

void add_launch(Report& report, const LaunchTarget& target, const Invocation& invocation, const Scenario& scenario,
                const JobResult& job);

}  // namespace fabricsim
