#pragma once

#include <ReduceX.hpp>
#ifdef WITH_Mpi
#include <ReduceX_Mpi.hpp>
#endif
#ifdef WITH_Sparse
#include <ReduceX_Sparse.hpp>
#endif

/// Whether each part that the program was built with sums (-1e100, 1, 1e100) to 1.
bool solver_parts_are_exact(const Kokkos::View<double*>& x);
