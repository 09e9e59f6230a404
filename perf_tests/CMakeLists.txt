reducex_require(benchmark libbenchmark-dev)
reducex_require(CLI11 libcli11-dev)

add_library(perf_support STATIC support/Timing.cpp support/Vendor.cpp)
target_include_directories(perf_support PUBLIC .)
target_link_libraries(perf_support PUBLIC ReduceX::ReduceX)
reducex_warnings(perf_support)

set(ReduceX_CCCL_INCLUDE_DIR "" CACHE PATH "CCCL 3.1 or later, to time CUB's gpu_to_gpu sum too")
if(ReduceX_CCCL_INCLUDE_DIR)
  target_include_directories(perf_support PRIVATE ${ReduceX_CCCL_INCLUDE_DIR})
endif()

reducex_program(benchmarks LIBRARIES perf_support benchmark::benchmark SOURCES
  benchmarks/CompositeSums.cpp benchmarks/ExactSums.cpp benchmarks/Main.cpp
  benchmarks/Scatter.cpp benchmarks/TunedReductions.cpp benchmarks/TuningCosts.cpp)
if(ReduceX_Sparse_FOUND)
  target_sources(benchmarks PRIVATE benchmarks/Blas.cpp benchmarks/Sparse.cpp support/VendorAlgebra.cpp)
  target_compile_definitions(benchmarks PRIVATE PERF_HAS_KERNELS)
  target_link_libraries(benchmarks PRIVATE ReduceX::Sparse)
  if(Kokkos_ENABLE_CUDA)
    find_package(CUDAToolkit REQUIRED)
    target_link_libraries(benchmarks PRIVATE CUDA::cublas CUDA::cusparse)
  endif()
endif()
# This checks their results, and no time.
add_test(NAME benchmarks COMMAND benchmarks --benchmark_filter=2.10/)

add_subdirectory(sweep)

reducex_program(soak SOURCES soak/Main.cpp LIBRARIES CLI11::CLI11 Threads::Threads)
add_test(NAME soak COMMAND soak --count 30000)
