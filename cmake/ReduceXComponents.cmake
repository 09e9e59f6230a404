# Finds what each optional part needs, for ReduceX's own build and for its installed package.
# Each macro sets ReduceX_<component>_FOUND, and ReduceX_<component>_ADVICE for when it is false.

macro(reducex_find_Mpi)
  if(NOT TARGET MPI::MPI_CXX)
    find_package(MPI QUIET COMPONENTS CXX)
  endif()
  set(ReduceX_Mpi_FOUND FALSE)
  # FindMPI makes the target even when it finds nothing. A project's own target has no such variable.
  if(TARGET MPI::MPI_CXX AND (MPI_CXX_FOUND OR NOT DEFINED MPI_CXX_FOUND))
    set(ReduceX_Mpi_FOUND TRUE)
  endif()
  string(CONCAT ReduceX_Mpi_ADVICE "ReduceX::Mpi needs MPI. Install it (Debian and Ubuntu: "
                "libopenmpi-dev), or set MPI_CXX_COMPILER to its mpicxx.")
endmacro()

macro(reducex_find_Sparse)
  if(NOT TARGET Kokkos::kokkoskernels AND NOT KokkosKernels_LIBRARIES)
    # Only beside Kokkos, or where the user says: the system's may belong to another Kokkos.
    set(reducex_beside_kokkos)
    if(Kokkos_DIR)
      set(reducex_beside_kokkos "${Kokkos_DIR}/..")
    endif()
    find_package(KokkosKernels QUIET HINTS ${reducex_beside_kokkos} NO_CMAKE_SYSTEM_PATH
                 NO_SYSTEM_ENVIRONMENT_PATH NO_CMAKE_PACKAGE_REGISTRY)
  endif()
  set(ReduceX_Sparse_FOUND FALSE)
  if(TARGET Kokkos::kokkoskernels OR KokkosKernels_LIBRARIES)
    set(ReduceX_Sparse_FOUND TRUE)
  endif()
  # Debian's Kokkos Kernels links these two by their paths, but can be installed without them.
  foreach(reducex_path IN LISTS KokkosKernels_TPL_LIBRARIES)
    if(reducex_path MATCHES "^/.*/lib(blas|lapack)[.]so$" AND NOT EXISTS "${reducex_path}")
      set(ReduceX_Sparse_FOUND FALSE)
    endif()
  endforeach()
  if(ReduceX_Sparse_FOUND AND NOT TARGET ReduceX::ImplKernels)
    add_library(ReduceX::ImplKernels INTERFACE IMPORTED)
    # Trilinos's packages of Kokkos Kernels have only the variable.
    target_link_libraries(ReduceX::ImplKernels INTERFACE
                          $<TARGET_NAME_IF_EXISTS:Kokkos::kokkoskernels> ${KokkosKernels_LIBRARIES})
  endif()
  string(CONCAT ReduceX_Sparse_ADVICE "ReduceX::Sparse needs a Kokkos Kernels that was built with "
                "this Kokkos. Install it in Kokkos's prefix (Debian and Ubuntu: "
                "libtrilinos-kokkos-kernels-dev, libblas-dev and liblapack-dev), "
                "or set KokkosKernels_ROOT to its own.")
endmacro()
