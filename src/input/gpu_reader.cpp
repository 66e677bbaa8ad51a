#include "input/gpu_reader.hpp"

#include "gpu/mig.hpp"
#include "scenario/bind.hpp"
#include "scenario/keys/gpu_keys.hpp"

namespace fabricsim {

Gpu read_gpu(const Catalog& catalog, const std::string& source, const std::vector<Setting>& settings) {
  std::error_code unreadable;
  const std::size_t colon = std::filesystem::exists(source, unreadable) ? std::string::npos : source.rfind(':');
  Gpu gpu;
  read_preset(catalog, key("gpu", gpu, "").presets(gpu_catalog), source.substr(0, colon), settings);
  return colon == std::string::npos ? gpu : mig_slice(gpu, source.substr(colon + 1));
}

}  // namespace fabricsim
