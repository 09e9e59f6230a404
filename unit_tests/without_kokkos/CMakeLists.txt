# The tests that need no Kokkos, as a project of their own, for a processor that we have no Kokkos
# for. The library's files and their flags come from ReduceX's own build.
cmake_minimum_required(VERSION 3.21)
project(ReduceXWithoutKokkos LANGUAGES CXX)

set(test_names BatchSum Checkpoint HostRows HostScans ProductAccumulator ThreadSum Superaccumulator)

set(GOOGLETEST_SOURCE /usr/src/googletest CACHE PATH "GoogleTest's source folder")
set(BUILD_GMOCK OFF CACHE BOOL "")
add_subdirectory(${GOOGLETEST_SOURCE} googletest EXCLUDE_FROM_ALL)
target_compile_options(gtest PRIVATE -O0) # It compiles sooner.
add_library(GTest::GTest ALIAS gtest)

# An empty target lets ReduceX configure. Nothing that links it is built.
add_library(Kokkos::kokkos INTERFACE IMPORTED)
set(ReduceX_ENABLE_TESTS ON CACHE BOOL "")
set(ReduceX_ENABLE_MPI OFF CACHE STRING "")
set(ReduceX_ENABLE_SPARSE OFF CACHE STRING "")
add_subdirectory(../.. reducex EXCLUDE_FROM_ALL)

# ReduceX keeps what includes no Kokkos in object libraries.
add_library(plain STATIC)
get_directory_property(targets DIRECTORY ${ReduceX_SOURCE_DIR}/src BUILDSYSTEM_TARGETS)
foreach(target IN LISTS targets)
  get_target_property(type ${target} TYPE)
  if(type STREQUAL "OBJECT_LIBRARY")
    target_link_libraries(plain PRIVATE ${target})
  endif()
endforeach()

# This goes without ReduceX::StrictFp, as a user's file may: the headers must be exact although the
# compiler fuses products.
find_package(ZLIB REQUIRED)
add_executable(tests)
target_link_libraries(tests PRIVATE plain test_support GTest::gtest_main ZLIB::ZLIB)
reducex_warnings(tests)
foreach(name IN LISTS test_names)
  file(GLOB_RECURSE source CONFIGURE_DEPENDS ${ReduceX_SOURCE_DIR}/unit_tests/Test${name}.cpp)
  if(NOT source)
    message(FATAL_ERROR "There is no Test${name}.cpp under unit_tests.")
  endif()
  target_sources(tests PRIVATE ${source})
endforeach()
