#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/quantity.hpp"
#include "gpu/libraries.hpp"
#include "gpu/precision.hpp"

// A GPU as its catalog file describes it. scenario/keys/gpu_keys.cpp explains every field.
namespace fabricsim {

/// How a tile's operands get from memory to the math units.
enum class Staging {
  registers,   ///< loaded into registers, then stored to shared memory: one stage in flight
  async_copy,  ///< copied straight to shared memory, several stages ahead
  tma,         ///< copied by an engine, and read by the tensor cores from shared memory
  cache        ///< a CPU: blocked in its caches, behind a prefetcher
};
constexpr auto names_of(Staging /*tag*/) { return std::array{"registers", "async-copy", "tma", "cache"}; }

/// FLOPs in each clock of one SM. A precision that is absent or zero is not supported.
using MathRates = std::map<Precision, double>;

struct Sm {
  int schedulers = 4;
  int warp_size = 32;
  int warps = 64;
  int blocks = 32;
  Bytes registers = 256 * kibibyte;
  Bytes shared_memory = 96 * kibibyte;
  Bytes tensor_memory;
  double port_bytes_per_clock = 64;
  double exponentials_per_clock = 16;
  MathRates vector;
  MathRates tensor;
  bool sparsity = false;
  Staging staging = Staging::registers;
  int cluster = 1;
  Bandwidth dram_bandwidth;  ///< that it is built to draw; only a typical SM, which is scaled to a datasheet, has one
};

struct Cache {
  Bytes size;                   ///< L1: of one SM; the others: of the whole GPU
  double bytes_per_clock = 32;  ///< for each SM, while all of them read
  Seconds latency{150e-9};
};

struct Dram {
  Bytes size;
  Bandwidth bandwidth;  ///< at the pins
  Seconds latency{400e-9};
  double read_efficiency = 0.9;
  double write_efficiency = 0.8;
};

/// What the work costs of the power limit. The energy of math is at 1 GHz, and grows with the clock's voltage.
struct Energy {
  double tensor_pj_per_flop = 0;  ///< at 16 bits
  double vector_pj_per_flop = 0;  ///< at 32 bits
  double fp8_share = 0.5;         ///< of a 16-bit FLOP's energy on the tensor cores
  double dram_pj_per_byte = 0;
  double idle_share = 0.15;
  double hot_share = 1;  ///< of the power limit, that training kernels get
  double clock_exponent = 1.5;
  Seconds burst;  ///< of the power limit, what a kernel that is timed alone may overdraw
};

/// A GPU's ports to its peers. Their speed is in the link catalog, under `kind`.
struct PeerPorts {
  std::string kind;  ///< `nvlink-1` to `nvlink-6`, `nvlink-3-ga102`, `xgmi`, `xe-link`; empty for none
  int links = 0;
  Bandwidth total;  ///< all links, both directions summed, as datasheets give it
};

struct Mig {
  int slice_sms = 0;
  std::vector<std::string> profiles;  ///< such as `3g.40gb`
};

/// What large GEMMs sustain on chips that have so much math for their power.
struct SustainedShare {
  double teraflops_per_watt = 1;
  double share = 1;  ///< of the peak
};

/// Totals in place of an SM's rates. Reading turns them into those, and leaves this empty.
struct Datasheet {
  std::map<Precision, FlopRate> peak;
  std::optional<FlopRate> measured_gemm;
  std::vector<SustainedShare> typical_gemms;
};

/// How well a description is known.
struct Evidence {
  std::vector<std::string> second_hand;  ///< figures, in words
  std::vector<std::string> assumed;      ///< keys that are a typical chip's
  double spread = 0;                     ///< half of the range of its kernels' times, as a natural logarithm
  std::optional<double> measured_spread;
};

struct Gpu {
  std::string name;
  std::string architecture;  ///< `pascal`, `volta`, `ampere`, `ada`, `hopper`, `blackwell`, ...
  int gpcs = 1;
  int sms_per_tpc = 1;
  int sms = 0;
  Hertz clock;
  std::optional<Hertz> tensor_clock;
  Sm sm;
  Cache l1{.size = 64 * kibibyte, .bytes_per_clock = 128, .latency = Seconds(25e-9)};
  Cache l2{.size = 4 * mebibyte};
  std::optional<Cache> last_level;
  Dram memory;
  PeerPorts nvlink;
  int pcie_generation = 0;
  Bandwidth c2c;  ///< NVLink-C2C to the host, in one direction; zero for none
  Watts power;
  Energy energy;
  double die_area_mm2 = 0;
  bool data_center = true;  ///< designed or marketed for data centers
  Mig mig;
  Libraries libraries;
  Bandwidth network_ports;  ///< on the chip and besides `nvlink`, summed, in one direction
  Datasheet datasheet;
  Evidence evidence;
};

bool supports(const Gpu& gpu, Precision precision);
std::vector<Precision> precisions(const Gpu& gpu);

/// One SM's units for a precision, at their highest clock.
struct MathUnit {
  bool tensor = false;
  Hertz clock;
  FlopRate rate;
};

/// The fastest units that have the precision. Throws an InputError that lists the GPU's precisions if none has.
MathUnit math_unit(const Gpu& gpu, Precision precision);

/// The vector units alone, whatever the tensor cores have. Throws if they lack the precision.
MathUnit vector_unit(const Gpu& gpu, Precision precision);

/// The datasheet's dense rate, on the fastest units that have the precision. Throws if none has.
FlopRate peak_flops(const Gpu& gpu, Precision precision);

/// Total processing performance, as export rules define it: the largest product of dense TOP/s and operand bits.
double tpp(const Gpu& gpu);

/// Sixteen lanes in one direction, after line coding.
Bandwidth pcie_bandwidth(const Gpu& gpu);

/// Of the whole GPU, at its boost clock.
Bandwidth cache_bandwidth(const Gpu& gpu, const Cache& cache);

/// The cache in front of DRAM.
const Cache& outer_cache(const Gpu& gpu);

Count concurrent_threads(const Gpu& gpu);

}  // namespace fabricsim
