reducex_require(GTest libgtest-dev)
find_path(ReduceX_BOOST_INCLUDE_DIR boost/multiprecision/cpp_int.hpp REQUIRED)

# What needs no Kokkos is built apart from it, and so without a GPU compiler.
add_library(test_support STATIC support/Inputs.cpp support/Reference.cpp)
target_include_directories(test_support PUBLIC .)
target_include_directories(test_support SYSTEM PRIVATE ${ReduceX_BOOST_INCLUDE_DIR})
target_compile_features(test_support PUBLIC cxx_std_17)
target_compile_definitions(test_support PRIVATE REDUCEX_TEST_DATA="${PROJECT_SOURCE_DIR}/../shared")
target_link_libraries(test_support PUBLIC GTest::gtest)
reducex_warnings(test_support)

reducex_program(unit_tests LIBRARIES test_support Threads::Threads SOURCES
  docs/Cookbook.cpp
  engine/TestComponents.cpp
  engine/TestExactSum.cpp
  engine/TestFastMath.cpp
  engine/TestHints.cpp
  engine/TestRanges.cpp
  engine/TestReducers.cpp
  engine/TestRobustness.cpp
  engine/TestTeams.cpp
  engine/host/TestBatchSum.cpp
  exact/TestSuperaccumulator.cpp
  kokkos/TestTools.cpp
  scatter/TestScatter.cpp
  support/Main.cpp
  tuning/TestHints.cpp
  tuning/TestTuningFile.cpp)
set_source_files_properties(engine/TestFastMath.cpp PROPERTIES COMPILE_OPTIONS -ffast-math)

add_test(NAME unit_tests COMMAND unit_tests --gtest_filter=-LongRanges.*)
add_test(NAME long_ranges COMMAND unit_tests --gtest_filter=LongRanges.*)
set_tests_properties(long_ranges PROPERTIES LABELS long)
if(Kokkos_ENABLE_OPENMP OR Kokkos_ENABLE_THREADS)
  foreach(threads 1 3)
    add_test(NAME threads_${threads}
             COMMAND unit_tests --gtest_filter=Exact/*:Reducers/* --kokkos-num-threads=${threads})
  endforeach()
endif()

reducex_program(lifetime_test LIBRARIES test_support GTest::gtest_main SOURCES engine/TestLifetime.cpp)
add_test(NAME lifetime_test COMMAND lifetime_test)

add_test(NAME docs COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/docs/Check.cmake)

add_subdirectory(compile_errors)

# The GPU engine on host threads. A GPU compiler would make its kernels device-only.
if(NOT Kokkos_ENABLE_CUDA AND NOT Kokkos_ENABLE_HIP)
  reducex_program(stand_in_tests LIBRARIES test_support Threads::Threads SOURCES
    engine/gpu/StandIn.cpp engine/gpu/TestAutotune.cpp engine/gpu/TestCalls.cpp
    engine/gpu/TestKernels.cpp support/Main.cpp)
  add_test(NAME stand_in_tests COMMAND stand_in_tests)
endif()
