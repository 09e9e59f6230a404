cmake_minimum_required(VERSION 3.21)

file(STRINGS src/ReduceX/Version.hpp version_lines REGEX "^#define REDUCEX_VERSION_")
string(REGEX MATCHALL "[0-9]+" version_numbers "${version_lines}")
list(JOIN version_numbers "." version)
project(ReduceX VERSION ${version} LANGUAGES CXX
        DESCRIPTION "Exact, reproducible and tunable reductions for Kokkos")

option(ReduceX_ENABLE_TESTS "Build the unit tests" OFF)
option(ReduceX_ENABLE_BENCHMARKS "Build the benchmarks and the tuning sweep" OFF)
option(ReduceX_ENABLE_EXAMPLES "Build the examples" OFF)
option(ReduceX_ENABLE_VENDOR_BUILTINS "Use inline PTX and AMD builtins in the GPU kernels" ON)
option(ReduceX_ENABLE_WERROR "Treat warnings in ReduceX's own targets as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)

include(GNUInstallDirs)
include(cmake/ReduceXKokkos.cmake)
include(cmake/Targets.cmake)
reducex_find_kokkos()
find_package(Threads REQUIRED)
reducex_require(nlohmann_json nlohmann-json3-dev)

add_subdirectory(src)
include(cmake/Install.cmake)

enable_testing()
if(ReduceX_ENABLE_TESTS)
  add_subdirectory(unit_tests)
endif()
if(ReduceX_ENABLE_BENCHMARKS)
  add_subdirectory(perf_tests)
endif()
if(ReduceX_ENABLE_EXAMPLES)
  add_subdirectory(example)
endif()
