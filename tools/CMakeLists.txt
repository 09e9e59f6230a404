# The trace tool and reducex-compare. Neither links Kokkos or ReduceX's library.

add_library(reducex_trace_log OBJECT log/Log.cpp log/Patterns.cpp)
add_library(reducex_trace_plain OBJECT
  trace/Allocations.cpp trace/Callbacks.cpp trace/HostMemory.cpp trace/Settings.cpp trace/Targets.cpp
  trace/Tracer.cpp ../src/ReduceX/backend/host/Processor.cpp)
add_library(reducex_compare_plain OBJECT
  compare/Comparison.cpp compare/Main.cpp compare/Matching.cpp compare/Names.cpp compare/Reader.cpp compare/Report.cpp)
foreach(target reducex_trace_log reducex_trace_plain reducex_compare_plain)
  reducex_object_library(${target})
endforeach()
target_link_libraries(reducex_trace_log PRIVATE nlohmann_json::nlohmann_json)

add_executable(reducex-compare $<TARGET_OBJECTS:reducex_trace_log>
                               $<TARGET_OBJECTS:reducex_compare_plain>)
set_target_properties(reducex-compare PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_library(reducex_trace MODULE $<TARGET_OBJECTS:reducex_trace_log>
                                 $<TARGET_OBJECTS:reducex_trace_plain>)
set_target_properties(reducex_trace PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
reducex_vector_kernels(reducex_trace trace/HostKernel.cpp)
target_link_libraries(reducex_trace PRIVATE Threads::Threads)
# Kokkos loads a tool into the global scope, where a program may have another version of ReduceX.
target_link_options(reducex_trace PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/trace/exports.map)

if(Kokkos_ENABLE_CUDA OR Kokkos_ENABLE_HIP)
  target_sources(reducex_trace PRIVATE trace/GpuMemory.cpp)
  target_include_directories(reducex_trace PRIVATE ../src)
  target_compile_features(reducex_trace PRIVATE cxx_std_17)
  target_compile_definitions(reducex_trace_plain PRIVATE REDUCEX_TRACE_HAS_GPU)
  reducex_warnings(reducex_trace)
  # Kokkos's flags choose the GPU's compiler and architecture.
  target_compile_definitions(reducex_trace PRIVATE $<TARGET_PROPERTY:Kokkos::kokkos,INTERFACE_COMPILE_DEFINITIONS>)
  target_compile_options(reducex_trace PRIVATE $<TARGET_PROPERTY:Kokkos::kokkos,INTERFACE_COMPILE_OPTIONS>)
  target_link_options(reducex_trace PRIVATE $<TARGET_PROPERTY:Kokkos::kokkos,INTERFACE_LINK_OPTIONS>)
  if(Kokkos_ENABLE_CUDA)
    find_package(CUDAToolkit REQUIRED)
    target_link_libraries(reducex_trace PRIVATE CUDA::cudart_static CUDA::cuda_driver)
  else()
    # Without this target, hipcc links the runtime, or the program has loaded it.
    target_link_libraries(reducex_trace PRIVATE $<TARGET_NAME_IF_EXISTS:hip::host>)
  endif()
endif()

install(TARGETS reducex_trace reducex-compare LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
