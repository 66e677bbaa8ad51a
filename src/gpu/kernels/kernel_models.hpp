#pragma once

#include "gpu/kernels/estimate.hpp"

// The model of each kind of kernel. Other folders call `estimate`.
namespace fabricsim {

KernelEstimate model_kernel(const Gpu& gpu, const Gemm& gemm);
KernelEstimate model_kernel(const Gpu& gpu, const Attention& attention);
KernelEstimate model_kernel(const Gpu& gpu, const Recurrence& kernel);
KernelEstimate model_kernel(const Gpu& gpu, const Convolution& convolution);
KernelEstimate model_kernel(const Gpu& gpu, const Elementwise& elementwise);
KernelEstimate model_kernel(const Gpu& gpu, const LayerNorm& norm);
KernelEstimate model_kernel(const Gpu& gpu, const Softmax& softmax);
KernelEstimate model_kernel(const Gpu& gpu, const Embedding& embedding);
KernelEstimate model_kernel(const Gpu& gpu, const OptimizerUpdate& update);
KernelEstimate model_kernel(const Gpu& gpu, const Axpy& axpy);
KernelEstimate model_kernel(const Gpu& gpu, const Scan& scan);
KernelEstimate model_kernel(const Gpu& gpu, const MeanFilter& filter);

/// A GEMM as another kernel uses it. Its sizes are products of that kernel's, which may not fit a `Count`.
struct Product {
  double m = 1;
  double n = 1;
  double k = 1;
  double batch = 1;
  Precision precision = Precision::bf16;
  double left_share = 1;  ///< of the m x k operand's elements, those that are distinct in memory
  double efficiency = 1;  ///< relative to the library's plain GEMM
  bool sparse = false;
  Count tile_m = 0;
  Count tile_n = 0;
  Count split_k = 0;
  bool grouped = false;
  std::optional<Bytes> weight_size;
};
KernelEstimate model_product(const Gpu& gpu, const Product& product);

/// Products of 8 bits and fewer are written at 16.
Bytes result_size(Precision precision);

constexpr double real(Count count) { return static_cast<double>(count); }

}  // namespace fabricsim
