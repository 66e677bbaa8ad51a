find_package(benchmark REQUIRED)
find_package(GTest REQUIRED)

# Tests take far longer to optimise than to run.
add_compile_options(-O0)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC input study)

# One program for each folder of src that has tests.
foreach(folder core gpu fabric collective graph model workload engine scenario study input report commands api cli fit)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(sources)
    add_executable(${folder}_test ${sources})
    target_link_libraries(${folder}_test PRIVATE ${folder} test_support GTest::gmock_main)
    add_test(NAME ${folder} COMMAND ${folder}_test --gtest_brief=1 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endif()
endforeach()

if(TARGET cli_test)
  add_dependencies(cli_test installable)
  add_dependencies(commands_test fabricsim)
endif()

file(GLOB benchmark_sources CONFIGURE_DEPENDS benchmarks/*.cpp)
if(benchmark_sources)
  add_executable(benchmarks ${benchmark_sources})
  target_link_libraries(benchmarks PRIVATE test_support benchmark::benchmark_main)
endif()

add_test(NAME released COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/released/promises.py $<TARGET_FILE:fabricsim>)

# The two fronts are tested from outside, as their users meet them.
foreach(front python web)
  add_test(NAME ${front} COMMAND /usr/bin/python3 -B -m unittest discover --start-directory tests/${front} --pattern *_test.py
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${front} PROPERTIES ENVIRONMENT
    "FABRICSIM_PROGRAM=$<TARGET_FILE:fabricsim>;PYTHONPATH=${PROJECT_SOURCE_DIR}/src/python:${PROJECT_SOURCE_DIR}/tools/python")
endforeach()

# The longest start first, so that no core waits at the end.
set_tests_properties(cli web study commands PROPERTIES COST 100)
