#include <ReduceX/Errors.hpp>
#include <ReduceX/backend/host/DefaultArithmetic.hpp>
#include <ReduceX/mpi/Merge.hpp>
#include <algorithm>
#include <vector>

namespace ReduceX::Impl::Mpi {

namespace {

/// Takes a sum's pieces, for `add_to`. One that no two doubles hold leaves a NaN.
template <class Fixed>
struct Guess {
  Estimate<> estimate;

  REDUCEX_IMPL_FUNCTION void add(Piece piece) {
    const int exponent = static_cast<int>(piece.position) + Fixed::unit_exponent;
    if (exponent < Binary64::unit_exponent + Binary64::precision)
      return add_specials(piece.magnitude != 0);
    for (const unsigned shift : {32U, 0U}) {
      const double half = std::ldexp(static_cast<double>(piece.magnitude >> shift & 0xffffffff),
                                     exponent + static_cast<int>(shift));
      estimate.add(piece.negative ? -half : half);
    }
  }
  REDUCEX_IMPL_FUNCTION void add_specials(unsigned kinds) {
    if (kinds != 0) estimate.lost = bit_cast<double>(+Binary64::quiet_nan);
  }
  void operator+=(const Guess& other) {
    const Host::DefaultArithmetic arithmetic;
    estimate.add(other.estimate);
  }
};

struct Counts {
  std::uint64_t least, most;
  void operator+=(const Counts& other) {
    least = std::min(least, other.least), most = std::max(most, other.most);
  }
};

}  // namespace

// Ranks may add in different orders, and so not all be in doubt. Any that is not has the right
// result.
template <class Fixed>
void merge_to_round(const char* function, ThreadSum<Fixed>* sums, std::size_t count,
                    MPI_Comm comm) {
  using T = typename Fixed::Scalar;
  const Host::DefaultArithmetic arithmetic;
  std::vector<Guess<Fixed>> guesses(count);
  for (std::size_t k = 0; k < count; ++k)
    sums[k].add_to(guesses[k]), guesses[k].estimate.normalize();
  allreduce(function, guesses.data(), count, handles_of<Guess<Fixed>>(function), comm);
  std::vector<T> rounded(count);
  std::vector<Flag> doubts(count);
  for (std::size_t k = 0; k < count; ++k) doubts[k] = {!try_round(guesses[k].estimate, rounded[k])};
  allreduce(function, doubts.data(), count, handles_of<Flag>(function), comm);

  std::vector<ThreadSum<Fixed>> whole;
  for (std::size_t k = 0; k < count; ++k) {
    if (doubts[k].is_set) whole.push_back(sums[k]);
  }
  if (!whole.empty()) Ranks{function, comm}(whole.data(), whole.size());
  for (std::size_t k = 0, next = 0; k < count; ++k) {
    AccumulatorOf<T, Fixed> proven;
    sums[k] = doubts[k].is_set ? whole[next++] : Sums::of(proven += rounded[k], 0);
  }
}

template void merge_to_round(const char*, ThreadSum<FixedFormat<float>>*, std::size_t, MPI_Comm);
template void merge_to_round(const char*, ThreadSum<FixedFormat<double>>*, std::size_t, MPI_Comm);
template void merge_to_round(const char*, ThreadSum<FixedFormat<float, 2>>*, std::size_t, MPI_Comm);
template void merge_to_round(const char*, ThreadSum<FixedFormat<double, 2>>*, std::size_t,
                             MPI_Comm);

void require_same_count(const char* function, std::uint64_t count, std::uint64_t shape,
                        MPI_Comm comm) {
  Counts all[] = {{count, count}, {shape, shape}};
  allreduce(function, all, 2, handles_of<Counts>(function), comm);
  if (all[0].least != all[0].most || all[1].least != all[1].most)
    refuse(function, "the ranks have from " + std::to_string(all[0].least) + " to " +
                         std::to_string(all[0].most) +
                         " results, in other extents; they may share out only the reduced axes");
}

}  // namespace ReduceX::Impl::Mpi
