set(FABRICSIM_FUZZ_SECONDS 300 CACHE STRING "How long each fuzz test runs")
find_package(fmt REQUIRED)
find_package(pugixml REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(ZLIB REQUIRED)

set(src ${PROJECT_SOURCE_DIR}/src)

# Instrumented code is slow to compile, so a target gets its parser's sources and not their whole folders.
function(fuzz_library name)
  list(TRANSFORM ARGN PREPEND ${src}/)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${src})
  target_link_libraries(${name} PUBLIC fmt::fmt)
endfunction()

fuzz_library(fuzz_text core/*.cpp input/text_file.cpp input/plain_text.cpp)
fuzz_library(fuzz_yaml input/yaml/tree.cpp input/yaml/yaml_parser.cpp)
fuzz_library(fuzz_formats input/cluster/node_survey.cpp input/cluster/smi_*.cpp input/cluster/nccl_*.cpp
             input/nccl_tests/*.cpp
             input/cluster/hostlist.cpp input/cluster/slurm_*.cpp graph/topological_order.cpp)
fuzz_library(fuzz_chakra input/chakra/chakra_*.cpp input/chakra/gzip.cpp graph/topological_order.cpp
             workload/trace/trace_steps.cpp)
fuzz_library(fuzz_msccl input/msccl/*.cpp workload/msccl/step_order.cpp workload/msccl/*_check.cpp
             graph/topological_order.cpp)
fuzz_library(fuzz_launch input/launch/shell/*.cpp input/launch/megatron/*.cpp input/launch/tool_settings.cpp
             input/launch/launched_job.cpp input/launch/torchtitan/toml_*.cpp input/launch/torchtitan/pipeline.cpp
             input/launch/*_json.cpp input/launch/*_yaml.cpp)
fuzz_library(fuzz_requests input/requests/*.cpp input/csv_records.cpp scenario/origins.cpp)
fuzz_library(fuzz_kernel gpu/kernels/kernel_spec.cpp)
fuzz_library(fuzz_keys scenario/keys/*_keys.cpp scenario/bind.cpp scenario/key_range.cpp scenario/origins.cpp
             input/catalog.cpp input/key_lookup.cpp input/key_reader.cpp input/preset.cpp input/scalar_reader.cpp
             input/huggingface/*.cpp model/*.cpp model/images/*.cpp model/layers/*.cpp model/served/*.cpp)
target_link_libraries(fuzz_yaml PUBLIC fuzz_text yaml-cpp)
target_link_libraries(fuzz_formats PUBLIC fuzz_text pugixml::pugixml)
target_link_libraries(fuzz_chakra PUBLIC fuzz_yaml ZLIB::ZLIB)
target_link_libraries(fuzz_msccl PUBLIC fuzz_text pugixml::pugixml)
target_link_libraries(fuzz_launch PUBLIC fuzz_yaml tomlplusplus::tomlplusplus)
target_link_libraries(fuzz_requests PUBLIC fuzz_text csv)
target_link_libraries(fuzz_kernel PUBLIC fuzz_text)
target_link_libraries(fuzz_keys PUBLIC fuzz_yaml)
target_compile_definitions(fuzz_keys INTERFACE FABRICSIM_SOURCE="${PROJECT_SOURCE_DIR}")

add_custom_target(fuzzers)

# NAME_fuzzer.cpp starts from the files in tests/fixtures/SEEDS, and keeps what it finds in the build tree.
function(fuzzer name seeds library)
  add_executable(${name}_fuzzer ${name}_fuzzer.cpp)
  target_link_libraries(${name}_fuzzer PRIVATE ${library})
  target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers ${name}_fuzzer)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${name})
  file(MAKE_DIRECTORY ${folder}/corpus)
  add_test(NAME ${name} WORKING_DIRECTORY ${folder}
           COMMAND ${name}_fuzzer corpus ${PROJECT_SOURCE_DIR}/tests/fixtures/${seeds} -max_len=4096
                   -max_total_time=${FABRICSIM_FUZZ_SECONDS} -print_final_stats=1)
endfunction()

fuzzer(chakra chakra fuzz_chakra)
fuzzer(config config fuzz_keys)
fuzzer(deepspeed deepspeed fuzz_launch)
fuzzer(kernel_spec kernel-spec fuzz_kernel)
fuzzer(megatron_log megatron-log fuzz_launch)
fuzzer(megatron_script megatron-script fuzz_launch)
fuzzer(msccl msccl fuzz_msccl)
fuzzer(nccl_log nccl-tests fuzz_formats)
fuzzer(nccl_topology nccl-topology fuzz_formats)
fuzzer(nemo nemo fuzz_launch)
fuzzer(nvidia_smi nvidia-smi fuzz_formats)
fuzzer(quantities quantities fuzz_text)
fuzzer(request_trace requests fuzz_requests)
fuzzer(scenario scenario fuzz_keys)
fuzzer(slurm slurm fuzz_formats)
fuzzer(torchtitan torchtitan fuzz_launch)
