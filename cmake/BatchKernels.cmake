# Compiles the host's vector kernel into `library`, once for each instruction set.
function(reducex_batch_kernel library name vector_bytes)
  set(target reducex_kernel_${name})
  add_library(${target} OBJECT ${PROJECT_SOURCE_DIR}/src/ReduceX/engine/host/BatchKernel.cpp)
  reducex_object_library(${target})
  target_compile_definitions(${target} PRIVATE
    REDUCEX_IMPL_VARIANT=${name}_variant REDUCEX_IMPL_VARIANT_NAME="${name}"
    REDUCEX_IMPL_VECTOR_BYTES=${vector_bytes})
  # A parent project's flags reach this file, and slicing needs its additions as they are written.
  target_compile_options(${target} PRIVATE -O3 -fno-fast-math -ffp-contract=off -fno-lto ${ARGN})
  target_sources(${library} PRIVATE $<TARGET_OBJECTS:${target}>)
endfunction()

function(reducex_batch_kernels library)
  reducex_batch_kernel(${library} baseline 16)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
    reducex_batch_kernel(${library} avx2 32 -mavx2)
    reducex_batch_kernel(${library} avx512 64 -mavx512bw -mavx512dq -mavx512vl)
  endif()
endfunction()
