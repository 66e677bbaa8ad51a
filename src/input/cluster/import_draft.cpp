#include "input/cluster/import_draft.hpp"

#include <algorithm>

namespace fabricsim {

bool ImportDraft::user_sets(std::string_view key) const {
  return !key.empty() && std::ranges::any_of(settings_, [&](const Setting& setting) {
    const Tree change = setting_document(setting, "");
    const Tree* inner = &change;
    for (const std::string& name : split(key, '.')) {
      inner = inner == nullptr ? nullptr : inner->find(name);
    }
    return inner != nullptr;
  });
}

std::vector<Setting>::const_iterator ImportDraft::replacement(std::string_view key) const {
  return std::ranges::find_if(settings_, [&](const Setting& setting) {
    return same_name(setting.key, key) && !setting.value.empty() && !setting.value.starts_with('{');
  });
}

std::optional<Setting> ImportDraft::take_preset(std::string_view key) {
  std::optional<Setting> taken;
  while (user_replaces(key)) {
    taken = *replacement(key);
    settings_.erase(replacement(key));
  }
  return taken;
}

void ImportDraft::adopt(std::string_view key) {
  if (const std::optional<Setting> setting = take_preset(key)) {
    put(document_, *setting);
  }
}

void ImportDraft::assume(std::string_view key, std::string text) {
  if (!user_sets(key)) {
    assumptions_.push_back(std::move(text));
  }
}

Tree ImportDraft::document() const {
  Tree document = document_;
  for (const Setting& setting : settings_) {
    put(document, setting);
  }
  return document;
}

}  // namespace fabricsim
