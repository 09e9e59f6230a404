// Conjugate gradients with Kokkos Kernels, and with ReduceX, whose solution has one fingerprint on
// every back end, thread count and number of ranks.

#include <cinttypes>
#include <cstdio>

#include "../Common.hpp"
#include "Matrix.hpp"
#include "Solve.hpp"

namespace {

using namespace Example;

/// Diffusion in a cube, with a random conductivity between each two cells.
Matrix diffusion(int edge) {
  Matrix matrix;
  for (int cell = 0; cell < edge * edge * edge; ++cell) {
    double diagonal = 0;
    for (const int step : {1, edge, edge * edge}) {
      for (const int side : {-1, 1}) {
        const double conductivity = 0.01 + noise(2 * cell + side * step);
        diagonal += conductivity;
        if (const int place = cell / step % edge + side; place < 0 || place == edge) continue;
        matrix.columns.push_back(cell + side * step);
        matrix.values.push_back(-conductivity);
      }
    }
    matrix.columns.push_back(cell);
    matrix.values.push_back(diagonal);
    matrix.offsets.push_back(static_cast<int>(matrix.values.size()));
  }
  return matrix;
}

template <class T>
Kokkos::View<T*> to_device(const T* first, int count) {
  const Kokkos::View<T*> view("matrix", static_cast<std::size_t>(count));
  Kokkos::deep_copy(view, Kokkos::View<const T*, Kokkos::HostSpace>(first, view.size()));
  return view;
}

Block block_of(const Matrix& matrix, int rank, int ranks) {
  Block block;
  const auto border = [&](long each) { return static_cast<int>(matrix.rows() * each / ranks); };
  for (int each = 0; each < ranks; ++each) {
    block.firsts.push_back(border(each));
    block.counts.push_back(border(each + 1) - border(each));
  }
  std::vector<int> offsets(matrix.offsets.begin() + border(rank),
                           matrix.offsets.begin() + border(rank + 1) + 1);
  const int first = offsets.front();
  for (int& offset : offsets) offset -= first;
  const int rows = border(rank + 1) - border(rank);
  block.rows = Crs("A", rows, matrix.rows(), offsets.back(),
                   to_device(matrix.values.data() + first, offsets.back()),
                   to_device(offsets.data(), rows + 1),
                   to_device(matrix.columns.data() + first, offsets.back()));
  block.whole = Vector("whole", static_cast<std::size_t>(matrix.rows()));
  return block;
}

template <class Library>
bool report(const Block& block, int rank) {
  Library::multiply(block.rows, block.whole, Vector("warm", block.rows.numRows()));
  Library::dot(block.whole, block.whole);
  const Kokkos::Timer timer;
  const Solution solution = solve<Library>(block);
  const double seconds = timer.seconds();
  const std::uint64_t fingerprint =
      ReduceX::Mpi::fingerprint(solution.x, block.firsts[rank], MPI_COMM_WORLD);
  if (rank == 0) {
    std::printf("%-15s %10ld %10.3e %9.4f  %016" PRIx64 "%s\n", Library::name, solution.iterations,
                solution.residual, seconds, fingerprint,
                solution.converged ? "" : "  did not converge");
  }
  return solution.converged;
}

constexpr const char* usage = "usage: cg [FILE.mtx]";

/// Every rank reads the file. If any cannot, all learn why.
Matrix read_everywhere(const std::string& path, int rank) {
  Matrix matrix;
  char cause[1000] = {};
  int failed = -1;
  try {
    matrix = read_matrix(path);
  } catch (const std::runtime_error& error) {
    std::snprintf(cause, sizeof cause, "%s", error.what());
    failed = rank;
  }
  MPI_Allreduce(MPI_IN_PLACE, &failed, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  if (failed < 0) return matrix;
  MPI_Bcast(cause, sizeof cause, MPI_CHAR, failed, MPI_COMM_WORLD);
  throw SharedError(cause);
}

int run(const std::vector<std::string>& arguments, int rank, int ranks) {
  if (arguments.size() > 1 || (arguments.size() == 1 && arguments[0].rfind('-', 0) == 0))
    throw SharedError(usage);
  const Matrix matrix = arguments.empty() ? diffusion(24) : read_everywhere(arguments[0], rank);
  const Block block = block_of(matrix, rank, ranks);
  if (rank == 0) {
    std::printf("A x = 1 for %s: %d rows, %zu entries, on %s, %d rank%s\n\n",
                arguments.empty() ? "diffusion in a cube" : arguments[0].c_str(), matrix.rows(),
                matrix.values.size(), Kokkos::DefaultExecutionSpace::name(), ranks,
                ranks == 1 ? "" : "s");
    std::printf("%-15s %10s %10s %9s  %s\n", "", "iterations", "residual", "time/s",
                "fingerprint of x");
  }
  report<WithKokkosKernels>(block, rank);
  return report<WithReduceX>(block, rank) ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc == 2 && std::string(argv[1]) == "--help") return std::puts(usage) < 0 ? 1 : 0;
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  int status = 1;
  try {
    const Kokkos::ScopeGuard kokkos(argc, argv);
    status = run({argv + 1, argv + argc}, rank, ranks);
  } catch (const SharedError& error) {
    std::fflush(stdout);
    if (rank == 0) std::fprintf(stderr, "cg: %s\n", error.what());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "cg: %s\n", error.what());
    if (ranks > 1) MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
  return status;
}
