#include "fuzz.hpp"
#include "gpu/kernels/kernel.hpp"

void fabricsim::fuzz(std::string_view bytes) {
  const Kernel kernel = parse_kernel(bytes);
  if (const auto* gemm = std::get_if<Gemm>(&kernel)) {
    require(gemm->m > 0 && gemm->n > 0 && gemm->k > 0 && gemm->batch > 0);
  } else if (const auto* attention = std::get_if<Attention>(&kernel)) {
    require(attention->heads > 0 && attention->kv_heads > 0 && attention->sequence > 0);
  }
}
