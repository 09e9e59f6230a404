function(reducex_vector_kernel library source name vector_bytes)
  set(target ${library}_${name})
  add_library(${target} OBJECT ${source})
  reducex_object_library(${target})
  target_compile_definitions(${target} PRIVATE REDUCEX_IMPL_VARIANT=${name}
                                               REDUCEX_IMPL_VECTOR_BYTES=${vector_bytes})
  # A parent project's flags reach this file, which needs its arithmetic as it is written.
  target_compile_options(${target} PRIVATE -O3 -fno-fast-math -ffp-contract=off -fno-lto ${ARGN})
  target_sources(${library} PRIVATE $<TARGET_OBJECTS:${target}>)
endfunction()

# Compiles the list `source` into `library`, once for each of Processor.hpp's sets.
function(reducex_vector_kernels library source)
  reducex_vector_kernel(${library} "${source}" baseline 16)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
    reducex_vector_kernel(${library} "${source}" avx2 32 -mavx2 -mfma)
    reducex_vector_kernel(${library} "${source}" avx512 64 -mavx512bw -mavx512dq -mavx512vl -mfma)
  endif()
endfunction()
