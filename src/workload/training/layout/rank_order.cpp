#include "workload/training/layout/rank_order.hpp"

#include <algorithm>
#include <vector>

#include "core/text.hpp"

namespace fabricsim {

std::optional<RankOrder> parse_order(std::string_view text) {
  std::vector<std::string> words = split(lower_case(text), '-');
  if (const auto experts = std::ranges::find(words, "ep"); words.end() - experts > 1 && experts[1] == "dp") {
    words.erase(experts);
  }
  if (std::ranges::count(words, "tp") == 0) {
    words.insert(words.begin(), "tp");
  }
  if (std::ranges::count(words, "cp") == 0) {
    words.insert(std::ranges::find(words, "tp") + 1, "cp");
  }
  constexpr auto names = names_of(Degree{});
  if (!std::ranges::is_permutation(words, std::vector<std::string>(names.begin(), names.end()))) {
    return std::nullopt;
  }
  RankOrder order{};
  std::ranges::transform(words, order.begin(), [&](const std::string& word) {
    return static_cast<Degree>(std::ranges::find(names, word) - names.begin());
  });
  return order;
}

std::string order_text(const RankOrder& order) {
  std::vector<std::string> names;
  for (const Degree degree : order) {
    names.emplace_back(name_of(degree));
  }
  return join(names, "-");
}

}  // namespace fabricsim
