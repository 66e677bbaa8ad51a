#include "report/sweep/row_figures.hpp"

#include "core/format.hpp"

namespace fabricsim {
namespace {

std::string flaw_of(const Json& row) {
  if (row.value("fits", Json()) == false) {
    return "does not fit";
  }
  if (row.value("overloaded", Json()) == true) {
    return "cannot keep up";
  }
  return row.value("within_limits", Json()) == false ? "beyond the limits" : "";
}

}  // namespace

std::optional<double> number_in(const Json& row, const std::string& key) {
  return row.contains(key) && row[key].is_number() ? std::optional(row[key].get<double>()) : std::nullopt;
}

std::optional<RowFigures> figures_in(const Json& row) {
  const bool serves = row.contains("tpot_s");
  const std::string name = serves ? "tpot" : "step_time";
  const std::optional<double> time = number_in(row, name + "_s");
  if (!time) {
    return std::nullopt;
  }
  RowFigures figures{
      .serves = serves, .time = Seconds(*time), .fits = row.value("fits", Json()) != false, .flaw = flaw_of(row)};
  if (const Json range = row.value(name + "_range_s", Json());
      range.is_array() && range.size() == 2 && range[1].is_number() && *time > 0) {
    figures.error_factor = range[1].get<double>() / *time;
  }
  for (const auto& [key, unit] :
       {std::pair{"samples_per_s", "samples/s"}, {"tokens_per_s", "tokens/s"}, {"output_tokens_per_s", "tokens/s"}}) {
    if (const std::optional<double> rate = number_in(row, key)) {
      figures.rate = rate;
      figures.unit = unit;
    }
  }
  return figures;
}

std::vector<std::string> figure_titles(const RowFigures& figures) {
  if (figures.serves) {
    return {"GPUs", "tokens/s", "each GPU", "first token", "each token"};
  }
  return {"GPUs", "step", figures.rate ? figures.unit : "samples/s", "MFU", "memory"};
}

std::vector<std::string> figure_cells(const Json& row) {
  if (row.contains("error")) {
    return {"", "", "", "", "", row["error"].get<std::string>()};
  }
  const RowFigures figures = figures_in(row).value();
  const auto cell = [&](const char* key, auto format) {
    const std::optional<double> number = number_in(row, key);
    return number ? format(*number) : "";
  };
  const std::string gpus = cell("gpus", [](double count) { return with_commas(static_cast<Count>(count)); });
  const std::string rate = figures.rate ? human(*figures.rate) : "";
  if (figures.serves) {
    return {gpus,
            rate,
            cell("tokens_per_s_per_gpu", [](double each) { return human(each); }),
            cell("ttft_s", [](double time) { return human(Seconds(time)); }),
            human(figures.time),
            figures.flaw};
  }
  return {gpus,
          human(figures.time),
          rate,
          cell("mfu", percent),
          cell("peak_memory_bytes", [](double size) { return human(Bytes(size)); }),
          figures.flaw};
}

}  // namespace fabricsim
