reducex_require(GTest libgtest-dev)
find_path(ReduceX_BOOST_INCLUDE_DIR boost/multiprecision/cpp_int.hpp REQUIRED)

# What needs no Kokkos is built apart from it, and so without a GPU compiler.
add_library(test_support STATIC
  support/Inputs.cpp support/Matrices.cpp support/ProductInputs.cpp support/Reference.cpp
  support/SeamInputs.cpp scan/ScanInputs.cpp)
target_include_directories(test_support PUBLIC . ../src)
target_include_directories(test_support SYSTEM PUBLIC ${ReduceX_BOOST_INCLUDE_DIR})
target_compile_features(test_support PUBLIC cxx_std_17)
# A header, as nvcc_wrapper drops the quotes of a definition.
file(CONFIGURE OUTPUT TestData.hpp CONTENT "#define REDUCEX_TEST_DATA \"${reducex_test_data}\"\n")
target_include_directories(test_support PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(test_support PUBLIC GTest::gtest)
target_compile_options(test_support PRIVATE -O1) # Big numbers are too slow without.
target_compile_options(test_support PRIVATE -fno-fast-math) # Intel's compiler has it on by default.
reducex_object_library(test_support)

reducex_program(unit_tests LIBRARIES test_support ReduceX::Sparse Threads::Threads SOURCES
  axes/TestAxes.cpp
  blas/TestBlas.cpp
  blas/TestOverlap.cpp
  docs/Cookbook.cpp
  docs/Particles.cpp
  docs/Scans.cpp
  docs/Solvers.cpp
  engine/TestComponents.cpp
  engine/TestExactSum.cpp
  engine/TestFastMath.cpp
  engine/TestFunctors.cpp
  engine/TestHardCalls.cpp
  engine/TestHints.cpp
  engine/TestInnerSums.cpp
  engine/TestProducts.cpp
  engine/TestRanges.cpp
  engine/TestReducers.cpp
  engine/TestRobustness.cpp
  engine/TestTeamValues.cpp
  engine/TestTeams.cpp
  engine/host/TestBatchSum.cpp
  exact/TestCheckpoint.cpp
  exact/TestProductAccumulator.cpp
  exact/TestThreadSum.cpp
  exact/TestSuperaccumulator.cpp
  exact/TestTerms.cpp
  kokkos/TestPolicies.cpp
  kokkos/TestTools.cpp
  scan/TestHostScans.cpp
  scan/TestNestedScans.cpp
  scan/TestScans.cpp
  scan/TestSegments.cpp
  scatter/TestArguments.cpp
  scatter/TestBins.cpp
  scatter/TestDropIn.cpp
  scatter/TestLean.cpp
  scatter/TestPool.cpp
  scatter/TestScatter.cpp
  sparse/TestHostRows.cpp
  sparse/TestSpmv.cpp
  support/Main.cpp
  trace/TestFingerprint.cpp
  tuning/TestHints.cpp
  tuning/TestTuningFile.cpp)
set_source_files_properties(engine/TestFastMath.cpp PROPERTIES COMPILE_OPTIONS -ffast-math)
if(Kokkos_CXX_COMPILER_ID STREQUAL "NVIDIA")
  set_property(SOURCE engine/TestFastMath.cpp APPEND PROPERTY COMPILE_OPTIONS --use_fast_math)
  # Unoptimised device code has other alignments, and needs other numbers of registers.
  set_property(SOURCE engine/TestDeviceDebug.cpp APPEND PROPERTY COMPILE_OPTIONS -G)
  target_sources(unit_tests PRIVATE engine/TestDeviceDebug.cpp)
elseif(Kokkos_ENABLE_HIP)
  set_property(SOURCE engine/TestFastMath.cpp APPEND PROPERTY COMPILE_OPTIONS -fdenormal-fp-math=preserve-sign)
endif()

if(ReduceX_Sparse_FOUND)
  set_source_files_properties(sparse/TestSpmv.cpp PROPERTIES COMPILE_DEFINITIONS TESTING_HAS_KERNELS)
endif()

# These read a GPU's free memory, which another test's process would change.
set(memory_tests *.StreamsComeAndGoWithMemoryFlat:*.AnAccumulatorOfManyComponentsReservesLittleMemory)
add_test(NAME free_memory COMMAND unit_tests --gtest_filter=${memory_tests})
set_tests_properties(free_memory PROPERTIES RUN_SERIAL ON FAIL_REGULAR_EXPRESSION "Running 0 tests")

add_test(NAME unit_tests COMMAND unit_tests --gtest_filter=-LongRanges.*:${memory_tests})
add_test(NAME long_ranges COMMAND unit_tests --gtest_filter=LongRanges.*)
set_tests_properties(unit_tests PROPERTIES TIMEOUT 600)
set_tests_properties(long_ranges PROPERTIES LABELS long)
if(Kokkos_ENABLE_OPENMP OR Kokkos_ENABLE_THREADS)
  foreach(threads 1 3)
    add_test(NAME threads_${threads}
             COMMAND unit_tests --gtest_filter=AlongAxes/*:Exact/*:Functors*:TeamValues*:Reducers/*:Reductions/*:Scans/*:Segments/*:Spmv/* --kokkos-num-threads=${threads})
  endforeach()
endif()

reducex_program(lifetime_test LIBRARIES test_support GTest::gtest_main SOURCES engine/TestLifetime.cpp)
add_test(NAME lifetime_test COMMAND lifetime_test)
reducex_program(late_finalize_test SOURCES engine/LateFinalize.cpp)
add_test(NAME late_finalize_test COMMAND late_finalize_test)

if(ReduceX_Mpi_FOUND)
  reducex_program(mpi_tests LIBRARIES test_support ReduceX::Mpi SOURCES mpi/Main.cpp mpi/TestMpi.cpp mpi/TestMpiAxes.cpp
                  trace/TestMpiFingerprint.cpp)
  foreach(ranks RANGE 1 4)
    reducex_mpi_test(mpi_tests_${ranks} ${ranks} mpi_tests --gtest_brief=1)
  endforeach()
endif()

add_test(NAME docs COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/docs/Check.cmake)

add_subdirectory(compile_errors)
add_subdirectory(trace)

if(Kokkos_ENABLE_CUDA OR Kokkos_ENABLE_HIP)
  target_sources(unit_tests PRIVATE collective/TestCollectives.cpp engine/TestVisibility.cpp)
elseif(NOT Kokkos_ENABLE_SYCL)
  # The cookbook's code without ReduceX, which is worth no GPU compiler's time.
  target_sources(unit_tests PRIVATE docs/Before.cpp)

  # The GPU engine on host threads. A GPU compiler would make its kernels device-only.
  reducex_program(stand_in_tests LIBRARIES test_support Threads::Threads SOURCES
    axes/TestGpuAxes.cpp collective/TestCollectives.cpp collective/TestSlices.cpp engine/gpu/StandIn.cpp engine/gpu/TestAutotune.cpp
    engine/gpu/TestCalls.cpp engine/gpu/TestKernels.cpp scan/TestGpuScans.cpp scatter/TestThreads.cpp sparse/TestGpuRows.cpp support/Main.cpp)
  add_test(NAME stand_in_tests COMMAND stand_in_tests)
  if(TARGET trace_algorithms)
    add_test(NAME autotune_environment COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/tuning/environment.sh
                                               $<TARGET_FILE:stand_in_tests> $<TARGET_FILE:trace_algorithms>)
  endif()

  # The files that go without this have other flags, and code that must come
  # before ReduceX's header.
  target_precompile_headers(unit_tests PRIVATE <gtest/gtest.h> <ReduceX.hpp>)
  set_source_files_properties(engine/TestFastMath.cpp engine/TestReducers.cpp engine/TestTeamValues.cpp
                              PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
endif()

set(ReduceX_TEST_FILES "" CACHE STRING "A regular expression for the files to keep in unit_tests")
if(ReduceX_TEST_FILES)
  get_target_property(sources unit_tests SOURCES)
  list(FILTER sources INCLUDE REGEX "${ReduceX_TEST_FILES}")
  set_target_properties(unit_tests PROPERTIES SOURCES "${sources}")
endif()
