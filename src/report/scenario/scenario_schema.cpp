#include "report/scenario/scenario_schema.hpp"

namespace fabricsim {
namespace {

Json number_schema(const KeyOutline& key) {
  const bool is_count = key.kind == Slot::Kind::count;
  // Numbers may be written as text: 15T, 1_024, none.
  Json schema{{"type", {is_count ? "integer" : "number", "string"}}, {"pattern", R"(^\s*([-+.0-9]|none$))"}};
  if (key.above_zero) {
    schema["exclusiveMinimum"] = 0;
  }
  if (key.minimum) {
    schema["minimum"] = *key.minimum;
  }
  if (key.maximum) {
    schema["maximum"] = *key.maximum;
  }
  return schema;
}

Json scalar_schema(const KeyOutline& key) {
  switch (key.kind) {
    case Slot::Kind::count:
    case Slot::Kind::number:
      return number_schema(key);
    case Slot::Kind::flag:
      return {{"type", "boolean"}};
    case Slot::Kind::quantity:
      return {{"anyOf",
               {{{"type", "string"}, {"pattern", R"(^\s*([+.0-9][-+.,_0-9eE]*\s*[^-+.,_0-9\s].*|none)$)"}},
                {{"const", 0}}}}};
    case Slot::Kind::indices:
      return {{"type", {"string", "integer", "array"}}};
    case Slot::Kind::choice:
      return {{"enum", key.choices}};
    default:
      return {{"type", {"string", "number"}}};
  }
}

class SchemaWriter {
 public:
  explicit SchemaWriter(const PresetNames& presets) : presets_(presets) {}

  Json mapping(const KeyOutline& section) {
    Json schema{{"type", "object"}, {"properties", Json::object()}, {"additionalProperties", false}};
    if (!section.catalog.empty()) {
      schema["properties"]["base"] = preset(section);
    }
    for (const KeyOutline& key : section.inner) {
      Json property{{"description", description(key)}};
      property.update(key.is_optional && key.is_scalar() ? any_of({value(key), {{"type", "null"}}}) : value(key));
      schema["properties"][key.name] = std::move(property);
      // Elsewhere a base may hold the key.
      if (key.is_required && section.path.ends_with(".N")) {
        schema["required"].push_back(key.name);
      }
    }
    return schema;
  }

  const Json& definitions() const { return definitions_; }

 private:
  static Json any_of(const std::vector<Json>& schemas) { return {{"anyOf", schemas}}; }

  static std::string description(const KeyOutline& key) {
    std::string text = key.help;
    if (key.kind == Slot::Kind::quantity) {
      text += " A " + key.type + " with its unit" + (key.range.empty() ? "" : ", " + key.range) + ".";
    }
    return key.by_default.empty() ? text : text + " Default: " + key.by_default + ".";
  }

  Json preset(const KeyOutline& section) const {
    return {{"description", "A preset's name or a file's path."},
            {"type", "string"},
            {"examples", presets_(section.catalog)}};
  }

  Json value(const KeyOutline& key) {
    if (key.is_scalar()) {
      return scalar_schema(key);
    }
    const Json nothing{{"type", "null"}};
    if (key.kind == Slot::Kind::list) {
      const Json item = value(key.inner.front());
      return any_of({{{"type", "array"}, {"items", item}}, item, nothing});
    }
    if (key.kind == Slot::Kind::map) {
      Json schema{{"type", {"object", "null"}}, {"additionalProperties", value(key.inner.front())}};
      if (!key.choices.empty()) {
        schema["propertyNames"] = {{"enum", key.choices}};
      }
      return schema;
    }
    if (key.same_as.empty()) {
      Json defined = mapping(key);
      definitions_[key.path] = std::move(defined);
    }
    const Json reference{{"$ref", "#/definitions/" + (key.same_as.empty() ? key.path : key.same_as)}};
    return key.catalog.empty() ? any_of({reference, nothing}) : any_of({reference, preset(key), nothing});
  }

  const PresetNames& presets_;
  Json definitions_ = Json::object();
};

}  // namespace

Json scenario_schema(const KeyOutline& scenario, const PresetNames& presets) {
  Json schema{{"$schema", "http://json-schema.org/draft-07/schema#"},
              {"title", "A fabricsim scenario"},
              {"description", scenario.help}};
  SchemaWriter writer(presets);
  schema.update(writer.mapping(scenario));
  schema["definitions"] = writer.definitions();
  return schema;
}

}  // namespace fabricsim
