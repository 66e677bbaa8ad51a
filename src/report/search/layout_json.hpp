#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/report.hpp"
#include "study/search/layout_search.hpp"

// What the reports of several studies say of a layout.
namespace fabricsim {

/// The keys under `path` that the user wrote, and those that `wanted` names.
Json written_keys(const Keys& keys, const std::string& path, const Origins& origins,
                  const std::vector<std::string>& wanted);

/// A section of a job, to paste.
Listing section_listing(const std::string& name, const Json& section);

/// The layout, and every other key of `training` that the user wrote. It may replace the job's own, or be laid over it.
Json training_json(const JobResult& job, const Origins& origins);

/// The same, to paste.
Listing training_listing(const JobResult& job, const Origins& origins);

/// `training`, then the keys of `simulate`.
Json layout_json(const JobResult& job, const Origins& origins);

/// "tensor 8 x pipeline 4 x data 16, 8 micro-batches of 1, ZeRO 1, full recomputation"
std::string layout_phrase(const JobResult& job);
/// "t8 p4 d16 v2 b1 z1", for a table; `layout_legend` explains it.
std::string short_layout(const JobResult& job);
inline constexpr const char* layout_legend =
    "t tensor, c context, p pipeline, d data, e expert, v virtual stages, b micro-batch, z ZeRO";

/// Tokens, or else samples, in a second.
double throughput_of(const JobResult& job);
std::string throughput_unit(const JobResult& job);

/// "+3.2%" for 1.032
std::string signed_percent(double ratio);
std::string model_name(const Scenario& scenario);
/// "64 nodes of 8 h100-sxm"
std::string cluster_phrase(const Cluster& cluster);

std::string near_miss_sentence(const std::optional<NearMiss>& miss);
Json near_miss_json(const std::optional<NearMiss>& miss);

void add_before_cautions(Report& report, Block block);

/// Adds those that the report does not have yet, to its text and its JSON.
void add_cautions(Report& report, const std::vector<std::string>& cautions);

}  // namespace fabricsim
