# Provides Kokkos::kokkos, for ReduceX's own build and for its installed package.
macro(reducex_find_kokkos)
  if(NOT TARGET Kokkos::kokkos)
    find_package(Kokkos QUIET)
    if(NOT TARGET Kokkos::kokkos)
      message(FATAL_ERROR
        "ReduceX needs Kokkos. Set Kokkos_ROOT to its install prefix, or define Kokkos::kokkos "
        "first. On Debian and Ubuntu, scripts/run installs one for the CPU.")
    endif()
  endif()

  if(Kokkos_VERSION AND Kokkos_VERSION VERSION_LESS 4.5)
    if(NOT Kokkos_VERSION MATCHES "^3\\.4\\." OR Kokkos_ENABLE_CUDA OR Kokkos_ENABLE_HIP)
      message(FATAL_ERROR
        "ReduceX needs Kokkos 4.5 or later, or 3.4 with host back ends only, but found "
        "${Kokkos_VERSION} in ${Kokkos_DIR}. Set Kokkos_ROOT to a newer one.")
    endif()
    # Debian's Kokkos 3.4 names an include folder that does not exist.
    if(Kokkos_INCLUDE_DIRS)
      set_target_properties(Kokkos::kokkos PROPERTIES
                            INTERFACE_INCLUDE_DIRECTORIES "${Kokkos_INCLUDE_DIRS}")
    endif()
  endif()
endmacro()
