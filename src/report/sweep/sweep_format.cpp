#include <fmt/core.h>

#include <algorithm>

#include "core/argument.hpp"
#include "core/format.hpp"
#include "report/sweep/sweep_report.hpp"

namespace fabricsim {
namespace {

constexpr int sweep_format_version = 1;

SweepIdentity identity_in(const Json& header) {
  const Json& shard = header.at("shard");
  SweepIdentity identity{
      .fingerprint = header.at("fingerprint").get<std::string>(),
      .shard = parse_shard(fmt::format("{}/{}", shard.at("index").get<Count>(), shard.at("count").get<Count>()))};
  for (const auto& [key, values] : header.at("vary").items()) {
    identity.axes.push_back({key, values.get<std::vector<std::string>>()});
  }
  row_count(identity.axes);
  return identity;
}

std::string missing_shards(const std::map<Count, std::string>& given, Count count) {
  constexpr std::size_t most_named = 20;
  std::vector<std::string> missing;
  for (Count index = 0; index < count && missing.size() <= most_named; ++index) {
    if (!given.contains(index)) {
      missing.push_back(missing.size() < most_named ? fmt::format("{}/{}", index, count) : "...");
    }
  }
  return join(missing, ", ");
}

}  // namespace

Json sweep_header(const std::string& format, const SweepIdentity& identity) {
  Json vary = Json::object();
  for (const Axis& axis : identity.axes) {
    vary[axis.key] = axis.values;
  }
  return {{"format", format},
          {"version", sweep_format_version},
          {"fingerprint", identity.fingerprint},
          {"vary", vary},
          {"shard", {{"index", identity.shard.index}, {"count", identity.shard.count}}}};
}

SweepIdentity read_sweep_header(const Json& header, const std::string& format, const std::string& file) {
  if (!header.is_object() || header.value("format", Json()) != format) {
    throw InputError({file}, "",
                     fmt::format("is not a whole {} file; a shard is written with {} {} FILE", format, argument("json"),
                                 argument("output")));
  }
  if (header.value("version", Json()) != sweep_format_version) {
    throw InputError({file}, "version",
                     fmt::format("this release reads version {}; use a later fabricsim", sweep_format_version));
  }
  try {
    return identity_in(header);
  } catch (const Json::exception&) {
  } catch (const InputError&) {
  }
  throw InputError({file}, "", "its header is damaged; remove it, and run that sweep again");
}

SweepResult read_sweep(const std::string& text, const std::string& file) {
  Json json = Json::parse(text, nullptr, false);
  SweepResult sweep{read_sweep_header(json, "fabricsim-sweep", file)};
  const std::vector<Count> indices = rows_of(sweep.identity.shard, row_count(sweep.identity.axes));
  Json& rows = json["results"];
  if (!rows.is_array() || rows.size() != indices.size() || !std::all_of(rows.begin(), rows.end(), is_sweep_row)) {
    throw InputError({file}, "results",
                     fmt::format("are not the shard's {}; run it again", counted(std::ssize(indices), "row")));
  }
  for (std::size_t place = 0; place < indices.size(); ++place) {
    sweep.rows[indices[place]] = std::move(rows[place]);
  }
  return sweep;
}

SweepResult merge_shards(std::vector<std::pair<std::string, SweepResult>> shards) {
  const std::string& first_file = shards.front().first;
  SweepResult merged{shards.front().second.identity};
  const Count count = merged.identity.shard.count;
  merged.identity.shard = {};
  std::map<Count, std::string> given;
  for (auto& [file, shard] : shards) {
    const SweepIdentity& identity = shard.identity;
    if (identity.fingerprint != merged.identity.fingerprint ||
        row_count(identity.axes) != row_count(merged.identity.axes)) {
      throw InputError(
          {file}, "",
          fmt::format("is of another sweep than {}: the job, the values or the release differ", first_file));
    }
    if (identity.shard.count != count) {
      throw InputError({file}, "",
                       fmt::format("is one of {} shards, and {} one of {}; merge the files of one split",
                                   identity.shard.count, first_file, count));
    }
    if (const auto [twin, is_new] = given.emplace(identity.shard.index, file); !is_new) {
      throw InputError({file}, "",
                       fmt::format("is shard {}/{}, as is {}; give each once", twin->first, count, twin->second));
    }
    merged.rows.merge(shard.rows);
  }
  if (std::ssize(given) < count) {
    throw InputError(fmt::format("{} of {} missing: {}; run each with {}, and merge again", count - std::ssize(given),
                                 counted(count, "shard"), missing_shards(given, count), argument("shard")));
  }
  return merged;
}

}  // namespace fabricsim
