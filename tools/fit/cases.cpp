#include "fit/cases.hpp"

#include "collective/traffic_planner.hpp"
#include "fabric/ranks.hpp"
#include "fit/serving_predictor.hpp"
#include "fit/step_predictor.hpp"
#include "gpu/kernels/estimate.hpp"
#include "input/scenario_reader.hpp"
#include "scenario/bind.hpp"
#include "scenario/keys/gpu_keys.hpp"

namespace fabricsim::fit {
namespace {

using Rows = std::vector<const Row*>;

template <class KeyOf>
std::vector<Rows> grouped(const std::vector<Row>& rows, KeyOf key_of) {
  std::map<std::string, std::size_t> places;
  std::vector<Rows> groups;
  for (const Row& row : rows) {
    const std::size_t place = places.try_emplace(key_of(row), groups.size()).first->second;
    groups.resize(places.size());
    groups[place].push_back(&row);
  }
  return groups;
}

Case kernel_case(const Rows& rows) {
  Case result;
  std::vector<Kernel> kernels;
  for (const Row* row : rows) {
    const Kernel& kernel = kernels.emplace_back(parse_kernel(row->text("spec")));
    const char* figure = std::holds_alternative<Gemm>(kernel)          ? "gemm"
                         : std::holds_alternative<Attention>(kernel)   ? "attention"
                         : std::holds_alternative<Convolution>(kernel) ? "convolution"
                                                                       : "memory-bound kernels";
    result.points.push_back({row, figure, row->source() + " " + row->gpu(), row->positive_number("time_us")});
  }
  result.predict = [kernels, name = rows.front()->gpu()](const Catalog& catalog) {
    Gpu gpu;
    Prediction prediction{
        .origins = std::make_shared<Origins>(read_preset(catalog, key("gpu", gpu, "").presets(gpu_catalog), name))};
    for (const Kernel& kernel : kernels) {
      prediction.values.push_back(estimate(gpu, kernel).time / microsecond);
    }
    return prediction;
  };
  return result;
}

bool is_scenario_key(const std::string& column) { return column == "model" || column.find('.') != std::string::npos; }

/// Equal for rows that describe the same scenario.
std::string scenario_text(const Row& row) {
  std::string text;
  for (const auto& [column, cell] : row.cells) {
    text += is_scenario_key(column) ? join({column, cell, ""}, "\n") : "";
  }
  return text;
}

Tree scenario_document(const Row& row) {
  Tree document{.kind = Tree::Kind::mapping, .location = row.location};
  for (const auto& [column, cell] : row.cells) {
    if (!is_scenario_key(column)) {
      continue;
    }
    Tree* branch = &document;
    for (const std::string& name : split(column, '.')) {
      // The columns are sorted, so those of one section come together.
      if (branch->children.empty() || branch->children.back().name != name) {
        branch->children.push_back({.kind = Tree::Kind::mapping, .name = name, .location = row.location});
      }
      branch = &branch->children.back();
    }
    branch->kind = Tree::Kind::scalar;
    branch->text = cell;
    if (cell.starts_with('[')) {
      const Tree list = parse_yaml(cell, row.location.file);
      branch->kind = list.kind;
      branch->children = list.children;
    }
  }
  return document;
}

Case collective_case(const Rows& rows) {
  Case result;
  std::vector<Collective> collectives;
  for (const Row* row : rows) {
    const Bytes size(row->positive_number("size_bytes"));
    collectives.push_back(
        {parse_enum<Operation>(row->text("op")), size, parse_enum<Algorithm>(row->text("algorithm"))});
    const char* figure = size >= 512 * mebibyte  ? "from 512 MiB"
                         : size >= 16 * mebibyte ? "16 to 512 MiB"
                                                 : "under 16 MiB";
    result.points.push_back({row, figure, row->source(), row->positive_number("time_us")});
  }
  result.predict = [collectives, document = scenario_document(*rows.front())](const Catalog& catalog) {
    const Scenario scenario = read_scenario(catalog, document);
    const Fabric fabric(scenario.cluster);
    TrafficPlanner planner(fabric);
    const std::vector<Rank> ranks = every_rank(fabric);
    Prediction prediction{.origins = scenario.origins};
    for (const Collective& collective : collectives) {
      prediction.values.push_back(planner.lone_time(ranks, planner.traffic(ranks, collective)) / microsecond);
    }
    return prediction;
  };
  return result;
}

Case training_case(const Rows& rows) {
  constexpr std::array columns{"step_time_s", "memory_gib", "reserved_gib"};  // by StepFigure
  Case result;
  std::vector<StepFigure> figures;
  for (const Row* row : rows) {
    for (const StepFigure figure : all_values<StepFigure>()) {
      const char* column = columns[static_cast<std::size_t>(figure)];
      if (figure == StepFigure::time || row->cells.contains(column)) {
        result.points.push_back({row, std::string(name_of(figure)), row->source(), row->positive_number(column)});
        figures.push_back(figure);
      }
    }
  }
  result.predict = StepPredictor(scenario_document(*rows.front()), figures);
  return result;
}

Case serving_case(const Rows& rows, const std::shared_ptr<EngineReader>& engines) {
  constexpr std::array columns{"tpot_s", "output_tokens_per_s", "ttft_s"};  // by ServingFigure
  Case result;
  std::vector<ServingFigure> figures;
  for (const Row* row : rows) {
    for (const ServingFigure figure : all_values<ServingFigure>()) {
      if (const char* column = columns[static_cast<std::size_t>(figure)]; row->cells.contains(column)) {
        result.points.push_back({row, std::string(name_of(figure)), row->source(), row->positive_number(column)});
        figures.push_back(figure);
      }
    }
  }
  if (figures.empty()) {
    throw InputError(rows.front()->location, "", "has no measurement; fill in tpot_s, output_tokens_per_s or ttft_s");
  }
  result.predict =
      ServingPredictor(scenario_document(*rows.front()), rows.front()->text("serving.engine"), figures, engines);
  return result;
}

}  // namespace

std::vector<Case> cases_of(TableName table, const std::vector<Row>& rows) {
  constexpr std::array makers{kernel_case, collective_case, training_case};
  const auto engines = std::make_shared<EngineReader>();
  const bool of_kernels = table == TableName::kernels;
  std::vector<Case> cases;
  for (const Rows& group : grouped(rows, [&](const Row& row) { return of_kernels ? row.gpu() : scenario_text(row); })) {
    cases.push_back(table == TableName::serving ? serving_case(group, engines)
                                                : makers.at(static_cast<std::size_t>(table))(group));
  }
  return cases;
}

}  // namespace fabricsim::fit
