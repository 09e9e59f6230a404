# What includes no Kokkos is built apart from it, and so without a GPU compiler.
add_library(reducex_plain OBJECT
  ReduceX/algorithm/axes/gpu/Cut.cpp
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

# These need each operation as it is written, whatever a parent project's flags.
set(strict_sources ReduceX/algorithm/scatter/host/ThreadCells.cpp ReduceX/linalg/blas/Gemv.cpp ReduceX/linalg/sparse/Spmv.cpp)
# A generator expression would add Kokkos's options, in a form that a source file's may not have.
get_target_property(strict_flags reducex_strict_fp INTERFACE_COMPILE_OPTIONS)
list(PREPEND strict_flags -fno-fast-math)
if(uses_nvcc)
  list(APPEND strict_flags --ftz=false)
elseif(Kokkos_ENABLE_HIP)
  list(APPEND strict_flags -fdenormal-fp-math=ieee -fno-gpu-flush-denormals-to-zero)
endif()
set_source_files_properties(${strict_sources} ReduceX/mpi/Merge.cpp PROPERTIES COMPILE_OPTIONS "${strict_flags}")

reducex_library(reducex ReduceX
  $<TARGET_OBJECTS:reducex_plain>
  ${strict_sources}
  ReduceX/algorithm/scatter/Faults.cpp
  ReduceX/backend/host/Workers.cpp
  ReduceX/call/Limits.cpp
  ReduceX/entry/Assumptions.cpp
  ReduceX/kokkos/Lifetime.cpp
  ReduceX/linalg/axes/Arguments.cpp)
if(Kokkos_ENABLE_CUDA OR Kokkos_ENABLE_HIP)
  target_sources(reducex PRIVATE ReduceX/backend/gpu/vendor/VendorRuntime.cpp)
endif()
target_include_directories(reducex PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>
                                          $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(reducex PUBLIC cxx_std_17)
target_link_libraries(reducex PUBLIC Kokkos::kokkos PRIVATE Threads::Threads ZLIB::ZLIB ${CMAKE_DL_LIBS})
if(NOT ReduceX_ENABLE_VENDOR_BUILTINS)
  target_compile_definitions(reducex PUBLIC REDUCEX_NO_VENDOR_BUILTINS)
endif()
set(vector_kernels ReduceX/algorithm/scan/host/PrefixKernel.cpp
    ReduceX/algorithm/segmented/host/ArrayKernel.cpp ReduceX/backend/host/vector/Lists.cpp
    ReduceX/backend/host/vector/Products.cpp ReduceX/backend/host/vector/Terms.cpp ReduceX/linalg/sparse/RowKernel.cpp)
reducex_vector_kernels(reducex "${vector_kernels}")

# The sparse kernels need only Kokkos, so this adds nothing but Kokkos Kernels.
add_library(reducex_sparse INTERFACE)
add_library(ReduceX::Sparse ALIAS reducex_sparse)
set_target_properties(reducex_sparse PROPERTIES EXPORT_NAME Sparse)
target_link_libraries(reducex_sparse INTERFACE reducex)
if(ReduceX_Sparse_FOUND)
  target_link_libraries(reducex_sparse INTERFACE ReduceX::ImplKernels)
endif()

if(ReduceX_Mpi_FOUND)
  reducex_library(reducex_mpi Mpi ReduceX/mpi/ScatterMerge.cpp ReduceX/mpi/Handles.cpp ReduceX/mpi/Merge.cpp)
  target_link_libraries(reducex_mpi PUBLIC reducex MPI::MPI_CXX)
endif()
