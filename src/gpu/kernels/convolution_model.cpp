// A convolution is the faster of an implicit GEMM and, for a 3 x 3 filter on vector units, Winograd's algorithm
// (Lavin and Gray, "Fast Algorithms for Convolutional Neural Networks", 2016).

#include <algorithm>
#include <cmath>

#include "gpu/kernels/kernel_models.hpp"
#include "gpu/kernels/launch.hpp"
#include "gpu/kernels/stream.hpp"

namespace fabricsim {
namespace {

/// The product that a pass makes of `pixels` output positions, each with `taps` inputs in every channel.
Product product_of_pass(const Convolution& convolution, double pixels, double taps, double in_channels) {
  const double out_channels = real(convolution.out_channels);
  Product product{.precision = convolution.precision};
  if (convolution.pass == ConvolutionPass::weight_gradient) {
    product.m = taps * in_channels;
    product.n = out_channels;
    product.k = pixels;
    return product;
  }
  const bool forward = convolution.pass == ConvolutionPass::forward;
  product.m = pixels;
  product.n = forward ? out_channels : in_channels;
  product.k = taps * (forward ? in_channels : out_channels);
  return product;
}

KernelEstimate implicit_gemm(const Gpu& gpu, const Convolution& convolution) {
  const double pixels = real(convolution.batch) * real(ceil_div(convolution.height, convolution.stride)) *
                        real(ceil_div(convolution.width, convolution.stride));
  const double taps = real(convolution.filter) * real(convolution.filter);
  // Tensor cores load a pixel's channels 16 bytes at a time.
  const double channel_group =
      math_unit(gpu, convolution.precision).tensor ? std::floor(Bytes(16) / element_size(convolution.precision)) : 1;
  const double channels = std::ceil(real(convolution.in_channels) / channel_group) * channel_group;
  Product product = product_of_pass(convolution, pixels, taps, channels);
  const double stride_area = real(convolution.stride) * real(convolution.stride);
  if (convolution.pass == ConvolutionPass::input_gradient) {
    // Each of the input's pixels gets the taps that the stride lays over it.
    const double phases = std::min(stride_area, taps);
    product.m *= phases;
    product.k = std::ceil(product.k / phases);
    product.left_share = 1 / taps;
  } else {
    product.left_share = std::min(1.0, stride_area / taps);
  }
  product.efficiency = gpu.libraries.gemm.convolution_efficiency;
  KernelEstimate estimate = model_product(gpu, product);
  estimate.flops = Flops(2 * pixels * taps * real(convolution.in_channels) * real(convolution.out_channels));
  estimate.grid.algorithm = "implicit GEMM";
  return estimate;
}

/// F(edge x edge, 3 x 3): a square of outputs takes (edge + 2)^2 products for each pair of channels, not 9 edge^2.
Product winograd_product(const Convolution& convolution, Count edge) {
  const double squares =
      real(convolution.batch) * real(ceil_div(convolution.height, edge)) * real(ceil_div(convolution.width, edge));
  Product product = product_of_pass(convolution, squares, 1, real(convolution.in_channels));
  product.batch = real((edge + 2) * (edge + 2));
  return product;
}

/// F(2 x 2, 3 x 3) with its transforms in the same kernel: they cost instructions, and the products never reach memory.
KernelEstimate fused_winograd(const Gpu& gpu, const Convolution& convolution) {
  constexpr double pixels_of_square = 4;
  Product product = winograd_product(convolution, 2);
  product.m *= pixels_of_square;
  product.k *= product.batch / pixels_of_square;
  product.left_share = pixels_of_square / product.batch;
  product.batch = 1;
  product.efficiency = gpu.libraries.gemm.winograd_efficiency;
  KernelEstimate estimate = model_product(gpu, product);
  estimate.grid.algorithm = "Winograd F(2x2, 3x3)";
  return estimate;
}

/// F(4 x 4, 3 x 3) as a batched GEMM between passes that transform the images and the filters.
KernelEstimate unfused_winograd(const Gpu& gpu, const Convolution& convolution) {
  const Product product = winograd_product(convolution, 4);
  const Bytes element = element_size(convolution.precision);
  const auto transform = [&](double rows, double columns) {
    const Bytes transformed = product.batch * rows * columns * element;
    return model_stream(gpu, {.read = transformed * (16.0 / 36), .written = transformed});
  };
  KernelEstimate estimate = model_product(gpu, product);
  estimate = followed_by(estimate, transform(product.m, product.k));
  estimate = followed_by(estimate, transform(product.k, product.n));
  estimate = followed_by(estimate, transform(product.m, product.n));
  estimate.grid.algorithm = "Winograd F(4x4, 3x3)";
  return estimate;
}

}  // namespace

KernelEstimate model_kernel(const Gpu& gpu, const Convolution& convolution) {
  const KernelEstimate direct = implicit_gemm(gpu, convolution);
  if (convolution.filter != 3 || convolution.stride != 1 || math_unit(gpu, convolution.precision).tensor) {
    return direct;
  }
  const KernelEstimate unfused = unfused_winograd(gpu, convolution);
  const KernelEstimate fused =
      convolution.pass == ConvolutionPass::weight_gradient ? unfused : fused_winograd(gpu, convolution);
  return std::min({direct, fused, unfused}, [](const auto& a, const auto& b) { return a.time < b.time; });
}

}  // namespace fabricsim
