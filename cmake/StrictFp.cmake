# A Kokkos that is part of the same build does not say which compiler it redirects to.
set(uses_nvcc FALSE)
if(Kokkos_ENABLE_CUDA AND (Kokkos_CXX_COMPILER_ID STREQUAL "NVIDIA"
   OR CMAKE_CXX_COMPILER MATCHES "nvcc_wrapper$" OR NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang"))
  set(uses_nvcc TRUE)
endif()

# Keeps `a * b + c` in a user's terms from being fused on one machine and not on another, in each
# language of the user's target.
add_library(reducex_strict_fp INTERFACE)
add_library(ReduceX::StrictFp ALIAS reducex_strict_fp)
set_target_properties(reducex_strict_fp PROPERTIES EXPORT_NAME StrictFp)

# reducex_unfused(LANGUAGES language... COMPILERS id... FLAGS flag...)
function(reducex_unfused)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "LANGUAGES;COMPILERS;FLAGS")
  list(JOIN arg_COMPILERS "," compilers)
  foreach(language IN LISTS arg_LANGUAGES)
    foreach(flag IN LISTS arg_FLAGS)
      target_compile_options(reducex_strict_fp INTERFACE
                             $<$<COMPILE_LANG_AND_ID:${language},${compilers}>:${flag}>)
    endforeach()
  endforeach()
endfunction()

# Intel's compiler also reorders arithmetic and flushes subnormals, unless it is told not to.
reducex_unfused(LANGUAGES CXX COMPILERS IntelLLVM FLAGS -fno-fast-math)
target_compile_options(reducex_strict_fp INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>)
reducex_unfused(LANGUAGES C Fortran CUDA HIP FLAGS -ffp-contract=off
                COMPILERS GNU Clang AppleClang ARMClang CrayClang IBMClang Flang LLVMFlang)
reducex_unfused(LANGUAGES C Fortran COMPILERS Intel IntelLLVM FLAGS -no-fma)
reducex_unfused(LANGUAGES C Fortran COMPILERS NVHPC PGI FLAGS -Mnofma)
reducex_unfused(LANGUAGES CUDA HIP COMPILERS NVIDIA FLAGS --fmad=false -Xcompiler=-ffp-contract=off)

# Kokkos sends the C++ files that link it to nvcc, unless it was built for CMake's CUDA language.
if(uses_nvcc AND NOT Kokkos_COMPILE_LANGUAGE STREQUAL "CUDA")
  target_link_libraries(reducex_strict_fp INTERFACE Kokkos::kokkos)
  target_compile_options(reducex_strict_fp INTERFACE $<$<COMPILE_LANGUAGE:CXX>:--fmad=false>)
endif()
