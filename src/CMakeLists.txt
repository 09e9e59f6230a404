# What includes no Kokkos is built apart from it, and so without a GPU compiler.
add_library(reducex_plain OBJECT
  ReduceX/engine/gpu/Call.cpp
  ReduceX/engine/gpu/Choice.cpp
  ReduceX/engine/gpu/Context.cpp
  ReduceX/engine/gpu/Workspace.cpp
  ReduceX/engine/host/BatchSum.cpp
  ReduceX/engine/host/Processor.cpp
  ReduceX/engine/host/Scratch.cpp
  ReduceX/tuning/Files.cpp
  ReduceX/tuning/HintText.cpp
  ReduceX/tuning/Hints.cpp
  ReduceX/tuning/JsonReader.cpp
  ReduceX/tuning/LastLaunch.cpp
  ReduceX/tuning/Occupancy.cpp
  ReduceX/tuning/Request.cpp
  ReduceX/tuning/Search.cpp
  ReduceX/tuning/SpaceDefaults.cpp
  ReduceX/tuning/TuningFile.cpp
  ReduceX/tuning/TuningStore.cpp
  ReduceX/tuning/VendorTraits.cpp)
reducex_object_library(reducex_plain)
target_link_libraries(reducex_plain PRIVATE nlohmann_json::nlohmann_json)

add_library(reducex
  $<TARGET_OBJECTS:reducex_plain>
  ReduceX/engine/Finalize.cpp
  ReduceX/engine/PolicyTraits.cpp
  ReduceX/engine/host/Workers.cpp
  ReduceX/engine/parts/MakePart.cpp
  ReduceX/scatter/Faults.cpp)
if(Kokkos_ENABLE_CUDA OR Kokkos_ENABLE_HIP)
  target_sources(reducex PRIVATE ReduceX/engine/gpu/vendor/Runtime.cpp)
endif()
add_library(ReduceX::ReduceX ALIAS reducex)
set_target_properties(reducex PROPERTIES EXPORT_NAME ReduceX POSITION_INDEPENDENT_CODE ON
                                         VERSION ${PROJECT_VERSION})
target_include_directories(reducex PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>
                                          $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(reducex PUBLIC cxx_std_17)
target_link_libraries(reducex PUBLIC Kokkos::kokkos PRIVATE Threads::Threads)
if(NOT ReduceX_ENABLE_VENDOR_BUILTINS)
  target_compile_definitions(reducex PUBLIC REDUCEX_NO_VENDOR_BUILTINS)
endif()
reducex_warnings(reducex)

include(../cmake/BatchKernels.cmake)
reducex_batch_kernels(reducex)

# Keeps `a * b + c` in a user's terms from being fused on one machine and not on another.
add_library(reducex_strict_fp INTERFACE)
add_library(ReduceX::StrictFp ALIAS reducex_strict_fp)
set_target_properties(reducex_strict_fp PROPERTIES EXPORT_NAME StrictFp)
target_compile_options(reducex_strict_fp INTERFACE $<$<COMPILE_LANGUAGE:CXX,HIP>:-ffp-contract=off>)
if(Kokkos_ENABLE_CUDA AND Kokkos_CXX_COMPILER_ID STREQUAL "NVIDIA")
  # This flag is nvcc's, which compiles only what links Kokkos.
  target_link_libraries(reducex_strict_fp INTERFACE Kokkos::kokkos)
  target_compile_options(reducex_strict_fp INTERFACE --fmad=false
                         $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-ffp-contract=off>)
endif()
