# A project whose Kokkos says that nvcc compiles it. Only its compile commands are looked at, so the
# Kokkos is an empty target.
cmake_minimum_required(VERSION 3.21)
project(NvccFlags LANGUAGES C CXX Fortran)

add_library(Kokkos::kokkos INTERFACE IMPORTED)
set(Kokkos_ENABLE_CUDA ON)
set(Kokkos_CXX_COMPILER_ID NVIDIA)
set(ReduceX_ENABLE_MPI OFF CACHE STRING "")
add_subdirectory(../../.. reducex)

add_library(terms OBJECT ../languages/Main.cpp ../languages/term.c ../languages/term.f90)
target_link_libraries(terms PRIVATE ReduceX::StrictFp)
set_target_properties(terms PROPERTIES EXPORT_COMPILE_COMMANDS ON)
