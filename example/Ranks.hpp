#pragma once

#ifdef EXAMPLE_HAS_MPI
#include <ReduceX_Mpi.hpp>
#else
#include <ReduceX.hpp>
#endif

namespace Example {

/// Without MPI there is one.
struct Ranks {
  int rank = 0, ranks = 1;

#ifdef EXAMPLE_HAS_MPI
  Ranks() {
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  }

  static int run(int (*program)(int, char**), int argc, char** argv) {
    MPI_Init(&argc, &argv);
    const int status = program(argc, argv);
    MPI_Finalize();
    return status;
  }

  /// Replaces a number or an accumulator by its sum over the ranks.
  template <class Sum>
  static void add_up(Sum& sum) {
    if constexpr (std::is_arithmetic_v<Sum>) {
      MPI_Allreduce(MPI_IN_PLACE, &sum, 1, std::is_integral_v<Sum> ? MPI_UINT64_T : MPI_DOUBLE,
                    MPI_SUM, MPI_COMM_WORLD);
    } else {
      ReduceX::Mpi::allreduce(sum, MPI_COMM_WORLD);
    }
  }
#else
  static int run(int (*program)(int, char**), int argc, char** argv) { return program(argc, argv); }

  template <class Sum>
  static void add_up(Sum& /*sum*/) {}
#endif
};

}  // namespace Example
