# Compiles the host's vector kernel into `library`, once for each instruction set. These objects do
# not depend on Kokkos, so its compiler wrapper leaves them alone.
function(reducex_batch_kernel library name vector_bytes)
  set(target reducex_kernel_${name})
  set(source_root ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../src)
  add_library(${target} OBJECT ${source_root}/ReduceX/engine/host/BatchKernel.cpp)
  target_include_directories(${target} PRIVATE ${source_root})
  target_compile_features(${target} PRIVATE cxx_std_17)
  target_compile_definitions(${target} PRIVATE
    REDUCEX_IMPL_VARIANT=${name}_variant REDUCEX_IMPL_VARIANT_NAME="${name}"
    REDUCEX_IMPL_VECTOR_BYTES=${vector_bytes}
    $<TARGET_PROPERTY:${library},REDUCEX_VARIANT_DEFINITIONS>)
  # A parent project's flags reach this file, and slicing needs its additions as they are written.
  target_compile_options(${target} PRIVATE -O3 -fno-fast-math -ffp-contract=off -fno-lto ${ARGN})
  if(CMAKE_CXX_COMPILER MATCHES "nvcc_wrapper$")
    target_compile_options(${target} PRIVATE --host-only)
  elseif(CMAKE_CXX_COMPILER MATCHES "hipcc$")
    target_compile_options(${target} PRIVATE -x c++)
  endif()
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  reducex_warnings(${target})
  target_sources(${library} PRIVATE $<TARGET_OBJECTS:${target}>)
endfunction()

function(reducex_batch_kernels library)
  reducex_batch_kernel(${library} baseline 16)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
    set_target_properties(${library} PROPERTIES REDUCEX_VARIANT_DEFINITIONS REDUCEX_IMPL_X86_VARIANTS)
    target_compile_definitions(${library} PRIVATE REDUCEX_IMPL_X86_VARIANTS)
    reducex_batch_kernel(${library} avx2 32 -mavx2)
    reducex_batch_kernel(${library} avx512 64 -mavx512bw -mavx512dq -mavx512vl)
  endif()
endfunction()
