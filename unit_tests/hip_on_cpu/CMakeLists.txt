# Builds the emulator for one architecture, with compiler/hipcxx, and the tests of its reports. The
# build folder is then a Kokkos_ROOT. .ci/lanes/hip-on-cpu.sh sets the variables.
cmake_minimum_required(VERSION 3.21)
project(HipOnCpu CXX)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(ReduceX_ENABLE_WERROR ON)
include(../../cmake/Targets.cmake)

add_library(emulator STATIC
  device/Fiber.cpp device/Intrinsics.cpp device/Machine.cpp device/Printf.cpp device/Settings.cpp
  device/Watchdog.cpp runtime/Errors.cpp runtime/Kernels.cpp runtime/Memory.cpp
  runtime/Properties.cpp runtime/Streams.cpp)
target_compile_definitions(emulator PRIVATE __HIP_PLATFORM_AMD__ HIP_ON_CPU_WAVE_SIZE=${WAVE_SIZE}
                                            HIP_ON_CPU_ARCHITECTURE="${ARCHITECTURE}")
target_compile_options(emulator PRIVATE -O2 -march=x86-64-v3)
target_include_directories(emulator SYSTEM PRIVATE ${HIP_INCLUDE_DIR})
reducex_warnings(emulator)

add_library(back_ends STATIC
  kokkos/HipInstance.cpp kokkos/HipMemory.cpp kokkos/HipSpace.cpp kokkos/Serial.cpp)
target_compile_options(back_ends PRIVATE -O1 "SHELL:${KOKKOS_FLAGS}")
reducex_warnings(back_ends)
# The headers are most of the work.
set_target_properties(emulator back_ends PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

include(${KOKKOS_LIBRARY_DIR}/cmake/Kokkos/KokkosConfigVersion.cmake) # Debian's.
configure_file(kokkos/KokkosConfig.cmake.in KokkosConfig.cmake @ONLY)

enable_testing()
find_package(GTest REQUIRED)
add_executable(report_tests tests/TestReports.cpp)
target_compile_options(report_tests PRIVATE "SHELL:${KOKKOS_FLAGS}")
target_link_libraries(report_tests PRIVATE emulator GTest::gtest_main)
reducex_warnings(report_tests)
add_test(NAME reports COMMAND report_tests --gtest_death_test_style=threadsafe)
set_tests_properties(reports PROPERTIES TIMEOUT 300 ENVIRONMENT
                                        "HIP_ON_CPU_SEED=7;HIP_ON_CPU_PATIENCE=1")

add_executable(unimplemented EXCLUDE_FROM_ALL tests/Unimplemented.cpp)
target_compile_options(unimplemented PRIVATE "SHELL:${KOKKOS_FLAGS}")
target_link_libraries(unimplemented PRIVATE emulator)
foreach(name hipGraphCreate hipcpu_amdgcn_s_sleep)
  add_test(NAME lacks_${name}
           COMMAND ${CMAKE_COMMAND} --build ${CMAKE_BINARY_DIR} --target unimplemented)
  set_tests_properties(lacks_${name} PROPERTIES RESOURCE_LOCK build_folder
                       PASS_REGULAR_EXPRESSION "undefined reference to .${name}")
endforeach()
