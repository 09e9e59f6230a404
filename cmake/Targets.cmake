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

# Objects of the library that do not depend on Kokkos, so that its compiler wrapper passes them on.
function(reducex_object_library target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_features(${target} PRIVATE cxx_std_17)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  if(CMAKE_CXX_COMPILER MATCHES "nvcc_wrapper$")
    target_compile_options(${target} PRIVATE --host-only)
  elseif(Kokkos_ENABLE_HIP OR CMAKE_CXX_COMPILER MATCHES "hipcc$")
    # hipcc takes any .cpp file for HIP, and compiles it for a GPU too.
    target_compile_options(${target} PRIVATE -xc++)
  endif()
  reducex_warnings(${target})
endfunction()

# reducex_library(TARGET NAME source...): a library that users link as ReduceX::NAME.
function(reducex_library target name)
  add_library(${target} ${ARGN})
  add_library(ReduceX::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON
                                             VERSION ${PROJECT_VERSION} INSTALL_RPATH "$ORIGIN")
  reducex_warnings(${target})
endfunction()

# Finds a CMake package, or says how to get it.
macro(reducex_require package debian_package)
  if(NOT TARGET ${package}::${package})
    find_package(${package} QUIET)
    if(NOT ${package}_FOUND)
      message(FATAL_ERROR "ReduceX needs ${package}. Install it (Debian and Ubuntu: "
                          "${debian_package}), or set ${package}_ROOT to its prefix.")
    endif()
  endif()
endmacro()

# Notes a part that this build lacks, and how to get it. scripts/test prints the notes.
file(WRITE ${PROJECT_BINARY_DIR}/left-out.txt "")
function(reducex_leave_out part advice)
  file(APPEND ${PROJECT_BINARY_DIR}/left-out.txt "${part}: ${advice}\n")
endfunction()

# Stands for a program that cannot be built: building it fails with the advice.
function(reducex_missing_program name advice)
  reducex_leave_out(${name} "${advice}")
  add_custom_target(${name} COMMAND ${CMAKE_COMMAND} -E echo "${name} cannot be built. ${advice}"
                            COMMAND ${CMAKE_COMMAND} -E false VERBATIM)
endfunction()

# reducex_program(NAME SOURCES file... [LIBRARIES target...])
function(reducex_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ReduceX::ReduceX ReduceX::StrictFp ${arg_LIBRARIES})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  reducex_warnings(${name})
endfunction()
