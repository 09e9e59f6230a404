# CMake passes over Kokkos_ROOT, silently, if it is mistyped or if the cache names another Kokkos.
function(reducex_check_kokkos_root)
  if(NOT Kokkos_ROOT OR NOT Kokkos_DIR)
    return()
  endif()
  foreach(form ABSOLUTE REALPATH)
    get_filename_component(found "${Kokkos_DIR}" ${form})
    foreach(root IN LISTS Kokkos_ROOT)
      get_filename_component(root "${root}" ${form})
      cmake_path(IS_PREFIX root "${found}" is_within)
      if(is_within)
        return()
      endif()
    endforeach()
  endforeach()
  string(CONCAT advice "Kokkos_ROOT is ${Kokkos_ROOT}, but CMake took the Kokkos in ${Kokkos_DIR}. "
                       "Check that path, and configure in a new build folder.")
  set(reducex_kokkos_advice "${advice}" PARENT_SCOPE)
endfunction()

# Provides Kokkos::kokkos, for ReduceX's own build and for its installed package. If it cannot,
# reducex_kokkos_advice says what to do.
macro(reducex_find_kokkos)
  set(reducex_kokkos_advice)
  if(NOT TARGET Kokkos::kokkos)
    find_package(Kokkos QUIET)
    reducex_check_kokkos_root()
  endif()

  if(NOT TARGET Kokkos::kokkos)
    string(CONCAT reducex_kokkos_advice
      "ReduceX needs Kokkos. Set Kokkos_ROOT to its install prefix, or define Kokkos::kokkos "
      "first. On Debian and Ubuntu, scripts/run installs one for the CPU.")
  elseif(Kokkos_VERSION AND Kokkos_VERSION VERSION_LESS 4.5)
    if(NOT Kokkos_VERSION MATCHES "^3\\.4\\." OR Kokkos_ENABLE_CUDA OR Kokkos_ENABLE_HIP)
      string(CONCAT reducex_kokkos_advice
        "ReduceX needs Kokkos 4.5 or later, or 3.4 with host back ends only, but found "
        "${Kokkos_VERSION} in ${Kokkos_DIR}. Set Kokkos_ROOT to a newer one.")
    elseif(Kokkos_INCLUDE_DIRS)
      # Debian's Kokkos 3.4 names an include folder that does not exist.
      set_target_properties(Kokkos::kokkos PROPERTIES
                            INTERFACE_INCLUDE_DIRECTORIES "${Kokkos_INCLUDE_DIRS}")
    endif()
  endif()

  if(Kokkos_VERSION VERSION_GREATER_EQUAL 5.2.99)
    message(WARNING "ReduceX has been tested with Kokkos up to 5.2, and this is ${Kokkos_VERSION}. "
                    "It relies on some private parts of Kokkos, so run its scripts/test with this one.")
  endif()

  # ReduceX's library holds compiled Kokkos code, so it works only with a Kokkos that has this alike.
  set(reducex_kokkos_build)
  if(Kokkos_VERSION AND Kokkos_DEVICES)
    set(reducex_kokkos_build ${Kokkos_DEVICES})
    list(SORT reducex_kokkos_build)
    list(JOIN reducex_kokkos_build ", " reducex_kokkos_build)
    set(reducex_kokkos_build "${Kokkos_VERSION} (${reducex_kokkos_build})")
  elseif(Kokkos_VERSION)
    set(reducex_kokkos_build "${Kokkos_VERSION}")
  endif()
endmacro()
