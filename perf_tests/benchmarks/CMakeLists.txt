if(NOT TARGET benchmark::benchmark)
  find_package(benchmark QUIET)
endif()
if(NOT TARGET benchmark::benchmark)
  string(CONCAT advice "It needs Google Benchmark. Install it (Debian and Ubuntu: libbenchmark-dev), "
                       "or set benchmark_ROOT to its prefix.")
  reducex_missing_program(benchmarks "${advice}")
  return()
endif()

reducex_program(benchmarks LIBRARIES perf_support benchmark::benchmark SOURCES
    Applications.cpp Axes.cpp Columns.cpp CompositeSums.cpp ExactSums.cpp Fingerprints.cpp Functors.cpp Main.cpp
  Scans.cpp Scatter.cpp ScatterSteps.cpp Segments.cpp TunedReductions.cpp TuningCosts.cpp ../support/VendorAlgebra.cpp)
if(Kokkos_ENABLE_CUDA)
  find_package(CUDAToolkit REQUIRED)
  target_link_libraries(benchmarks PRIVATE CUDA::cublas CUDA::cusparse)
endif()
if(ReduceX_Sparse_FOUND)
  target_sources(benchmarks PRIVATE Blas.cpp Sparse.cpp)
  target_compile_definitions(benchmarks PRIVATE PERF_HAS_KERNELS)
  target_link_libraries(benchmarks PRIVATE ReduceX::Sparse)
endif()
# This checks their results, and no time.
add_test(NAME benchmarks COMMAND benchmarks --benchmark_filter=2.10/|16x16x16)
