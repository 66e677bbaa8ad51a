#include "fuzz.hpp"
#include "input/huggingface/model_config.hpp"

void fabricsim::fuzz(std::string_view bytes) {
  static const Catalog catalog(FABRICSIM_SOURCE);
  const Tree config = parse_yaml(as_text(bytes), "input");
  if (is_model_config(config)) {
    require(model_from_config(catalog, config).keys.find("layers") != nullptr);
  }
}
