#pragma once

// One conjugate-gradient solver, written against either library's dot and spmv.

#include <KokkosBlas1_dot.hpp>
#include <KokkosSparse_spmv.hpp>
#include <ReduceX_Mpi.hpp>
#include <ReduceX_Sparse.hpp>

namespace Example {

using Vector = Kokkos::View<double*>;
using Crs = KokkosSparse::CrsMatrix<double, int, Vector::device_type, void, int>;

struct WithKokkosKernels {
  static constexpr const char* name = "Kokkos Kernels";
  static double dot(const Vector& x, const Vector& y) {
    double sum = KokkosBlas::dot(x, y);
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return sum;
  }
  static void multiply(const Crs& a, const Vector& x, const Vector& y) {
    KokkosSparse::spmv("N", 1.0, a, x, 0.0, y);
  }
};

struct WithReduceX {
  static constexpr const char* name = "ReduceX";
  static double dot(const Vector& x, const Vector& y) {
    return ReduceX::Mpi::dot(x, y, MPI_COMM_WORLD);
  }
  static void multiply(const Crs& a, const Vector& x, const Vector& y) {
    ReduceX::Sparse::spmv("N", 1.0, a, x, 0.0, y);
  }
};

/// A rank's rows of the matrix. Each rank has a block of them, and of each vector.
struct Block {
  Crs rows;
  std::vector<int> firsts, counts;  ///< Of every rank.
  Vector whole;

  /// All ranks' blocks of a vector. A real solver would exchange only what its rows need.
  Vector gather(const Vector& own) const {
    if (counts.size() == 1) return own;
    const auto from = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), own);
    const auto to = Kokkos::create_mirror_view(whole);
    MPI_Allgatherv(from.data(), static_cast<int>(from.size()), MPI_DOUBLE, to.data(), counts.data(),
                   firsts.data(), MPI_DOUBLE, MPI_COMM_WORLD);
    Kokkos::deep_copy(whole, to);
    return whole;
  }
};

/// y = a * x + b * y. ReduceX::StrictFp keeps this from being fused on some machines only.
inline void combine(double a, const Vector& x, double b, const Vector& y) {
  Kokkos::parallel_for("combine", y.size(), KOKKOS_LAMBDA(int i) { y(i) = a * x(i) + b * y(i); });
}

/// An error that every rank throws at the same point.
struct SharedError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Solution {
  Vector x;
  long iterations;
  bool converged;
  double residual;  ///< Of the true residual, relative to the right-hand side.
};

/// Solves A x = 1. Throws SharedError if A turns out not to be positive definite.
template <class Library>
Solution solve(const Block& block) {
  constexpr double tolerance = 1e-8;
  const auto size = static_cast<std::size_t>(block.rows.numRows());
  const long most_iterations = 1000 + 20L * block.rows.numCols();
  const Vector x("x", size), r("r", size), p("p", size), q("q", size);
  Kokkos::deep_copy(r, 1);
  Kokkos::deep_copy(p, 1);
  const double initial = Library::dot(r, r);
  const double goal = tolerance * tolerance * initial;
  long iterations = 0;
  double squares = initial;
  for (; squares > goal && iterations < most_iterations; ++iterations) {
    Library::multiply(block.rows, block.gather(p), q);
    const double curvature = Library::dot(p, q);
    if (!(curvature > 0 && std::isfinite(curvature))) {
      throw SharedError(curvature <= 0
                            ? "the matrix is not positive definite"
                            : "the iteration overflows: the matrix is singular, or badly scaled");
    }
    combine(squares / curvature, p, 1, x);
    combine(-squares / curvature, q, 1, r);
    const double before = std::exchange(squares, Library::dot(r, r));
    combine(1, r, squares / before, p);
  }
  Library::multiply(block.rows, block.gather(x), q);
  Kokkos::deep_copy(r, 1);
  combine(-1, q, 1, r);
  return {x, iterations, squares <= goal, std::sqrt(Library::dot(r, r) / initial)};
}

}  // namespace Example
