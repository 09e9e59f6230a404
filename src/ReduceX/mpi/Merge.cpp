#include <ReduceX/Errors.hpp>
#include <ReduceX/backend/host/DefaultArithmetic.hpp>
#include <ReduceX/mpi/Merge.hpp>
#include <array>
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

}  // namespace

// Ranks may add in different orders, and so not all be in doubt. Any that is not is right.
template <class Fixed>
void merge_to_round(const char* function, ThreadSum<Fixed>* sums, std::size_t count,
                    MPI_Comm comm) {
  using T = typename Fixed::Scalar;
  const Host::DefaultArithmetic arithmetic;
  std::vector<Guess<Fixed>> guesses(count);
  for (std::size_t k = 0; k < count; ++k)
    sums[k].add_to(guesses[k]), guesses[k].estimate.normalize();
  add_across(function, guesses.data(), count, comm);
  std::vector<T> rounded(count);
  std::vector<Flag> doubts(count);
  for (std::size_t k = 0; k < count; ++k) doubts[k] = {!try_round(guesses[k].estimate, rounded[k])};
  add_across(function, doubts.data(), count, comm);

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

REDUCEX_IMPL_FOR_FORMATS(REDUCEX_IMPL_INSTANTIATE, merge_to_round);

void require_same_count(const char* function, std::uint64_t count, std::uint64_t shape,
                        MPI_Comm comm) {
  const auto [least, most] =
      Extremes<std::array<std::uint64_t, 2>>::of(function, {count, shape}, comm);
  if (least != most)
    refuse(function, "the ranks have from ", least[0], " to ", most[0],
           " results, in other extents; they may share out only the reduced axes");
}

}  // namespace ReduceX::Impl::Mpi
