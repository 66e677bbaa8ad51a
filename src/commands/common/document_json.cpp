#include "commands/common/document_json.hpp"

namespace fabricsim {

Json document_json(const Tree& document) {
  if (document.kind == Tree::Kind::empty) {
    return nullptr;
  }
  if (document.kind == Tree::Kind::scalar) {
    const Json value = Json::parse(document.text, nullptr, /*allow_exceptions=*/false);
    return value.is_number() || value.is_boolean() ? value : Json(document.text);
  }
  Json json = document.kind == Tree::Kind::list ? Json::array() : Json::object();
  for (const Tree& child : document.children) {
    (json.is_array() ? json[json.size()] : json[child.name]) = document_json(child);
  }
  return json;
}

}  // namespace fabricsim
