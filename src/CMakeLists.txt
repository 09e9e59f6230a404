# What includes no Kokkos is built apart from it, and so without a GPU compiler.
add_library(reducex_plain OBJECT
  ReduceX/algorithm/reduce/gpu/Plan.cpp
  ReduceX/algorithm/scan/host/BatchScan.cpp
  ReduceX/algorithm/segmented/Offsets.cpp
  ReduceX/algorithm/segmented/host/Job.cpp
  ReduceX/backend/gpu/Context.cpp
  ReduceX/backend/gpu/Launcher.cpp
  ReduceX/backend/gpu/Workspace.cpp
  ReduceX/backend/host/BatchSum.cpp
  ReduceX/backend/host/Lists.cpp
  ReduceX/backend/host/Processor.cpp
  ReduceX/backend/host/Scratch.cpp
  ReduceX/linalg/Vectors.cpp
  ReduceX/reducer/Checkpoint.cpp
  ReduceX/tuning/Defaults.cpp
  ReduceX/tuning/Files.cpp
  ReduceX/tuning/Hints.cpp
  ReduceX/tuning/JsonReader.cpp
  ReduceX/tuning/Occupancy.cpp
  ReduceX/tuning/Page.cpp
  ReduceX/tuning/Progress.cpp
  ReduceX/tuning/Search.cpp
  ReduceX/tuning/TuningFile.cpp
  ReduceX/tuning/TuningStore.cpp)
reducex_object_library(reducex_plain)
target_compile_options(reducex_plain PRIVATE -fno-fast-math -ffp-contract=off)
target_link_libraries(reducex_plain PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB)

reducex_library(reducex ReduceX
  $<TARGET_OBJECTS:reducex_plain>
  ReduceX/algorithm/scatter/Faults.cpp
  ReduceX/algorithm/scatter/host/ThreadCells.cpp
  ReduceX/backend/host/Workers.cpp
  ReduceX/call/Limits.cpp
  ReduceX/entry/Assumptions.cpp
  ReduceX/kokkos/Lifetime.cpp)
if(Kokkos_ENABLE_CUDA OR Kokkos_ENABLE_HIP)
  target_sources(reducex PRIVATE ReduceX/backend/gpu/vendor/VendorRuntime.cpp)
endif()
target_include_directories(reducex PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>
                                          $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_source_files_properties(ReduceX/algorithm/scatter/host/ThreadCells.cpp PROPERTIES COMPILE_OPTIONS "-fno-fast-math;-ffp-contract=off")
target_compile_features(reducex PUBLIC cxx_std_17)
target_link_libraries(reducex PUBLIC Kokkos::kokkos PRIVATE Threads::Threads ZLIB::ZLIB ${CMAKE_DL_LIBS})
if(NOT ReduceX_ENABLE_VENDOR_BUILTINS)
  target_compile_definitions(reducex PUBLIC REDUCEX_NO_VENDOR_BUILTINS)
endif()
set(vector_kernels ReduceX/algorithm/scan/host/PrefixKernel.cpp
    ReduceX/algorithm/segmented/host/ArrayKernel.cpp ReduceX/backend/host/vector/Lists.cpp
    ReduceX/backend/host/vector/Products.cpp ReduceX/backend/host/vector/Terms.cpp)
reducex_vector_kernels(reducex "${vector_kernels}")

# The sparse kernels need only Kokkos, so the tests run them where Kokkos Kernels is not to be had.
if(ReduceX_Sparse_FOUND OR ReduceX_ENABLE_TESTS)
  reducex_library(reducex_sparse Sparse ReduceX/linalg/sparse/Spmv.cpp)
  reducex_vector_kernels(reducex_sparse ReduceX/linalg/sparse/RowKernel.cpp)
  target_link_libraries(reducex_sparse PUBLIC reducex PRIVATE $<BUILD_INTERFACE:reducex_strict_fp>)
  target_compile_options(reducex_sparse PRIVATE -fno-fast-math)
  if(uses_nvcc)
    target_compile_options(reducex_sparse PRIVATE --ftz=false)
  elseif(Kokkos_ENABLE_HIP)
    target_compile_options(reducex_sparse PRIVATE -fdenormal-fp-math=ieee -fno-gpu-flush-denormals-to-zero)
  endif()
  if(ReduceX_Sparse_FOUND)
    target_link_libraries(reducex_sparse PUBLIC ReduceX::ImplKernels)
  endif()
endif()

if(ReduceX_Mpi_FOUND)
  reducex_library(reducex_mpi Mpi ReduceX/mpi/ScatterMerge.cpp ReduceX/mpi/Handles.cpp)
  target_link_libraries(reducex_mpi PUBLIC reducex MPI::MPI_CXX)
endif()
