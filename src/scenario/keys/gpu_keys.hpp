#pragma once

#include "gpu/gpu.hpp"
#include "scenario/key.hpp"

namespace fabricsim {

inline constexpr std::string_view gpu_catalog = "topologies/gpus";

Keys keys_of(Sm& sm);
Keys keys_of(Cache& cache);
Keys keys_of(Dram& memory);
Keys keys_of(Energy& energy);
Keys keys_of(PeerPorts& ports);
Keys keys_of(Mig& mig);
Keys keys_of(GemmLibrary& gemm);
Keys keys_of(AttentionLibrary& attention);
Keys keys_of(StreamingLibrary& streaming);
Keys keys_of(Libraries& libraries);
Keys keys_of(SustainedShare& point);
Keys keys_of(Evidence& evidence);
Keys keys_of(Gpu& gpu);

}  // namespace fabricsim
