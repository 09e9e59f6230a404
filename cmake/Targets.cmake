# Warnings for ReduceX's own targets. None of this reaches a user's.
function(reducex_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow)
  # nvcc's generated code is not pedantic.
  if(NOT Kokkos_ENABLE_CUDA)
    target_compile_options(${target} PRIVATE -Wpedantic)
  endif()
  if(ReduceX_ENABLE_WERROR)
    target_compile_options(${target} PRIVATE -Werror)
  endif()
endfunction()

# reducex_program(NAME SOURCES file... [LIBRARIES target...])
function(reducex_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ReduceX::ReduceX ReduceX::StrictFp ${arg_LIBRARIES})
  reducex_warnings(${name})
endfunction()
