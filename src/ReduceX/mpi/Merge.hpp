#pragma once

// Merging the results of an engine across ranks.

#include <ReduceX/mpi/Accumulators.hpp>
#include <tuple>

namespace ReduceX::Impl::Mpi {

/// Replaces each sum by one that rounds as the sum over all ranks does. That takes 25 bytes for a
/// sum whose rounding an estimate proves, and the whole accumulator only for the others.
template <class Fixed>
void merge_to_round(const char* function, ThreadSum<Fixed>* sums, std::size_t count, MPI_Comm comm);

/// Every rank throws std::invalid_argument unless all give the same count, and hash of extents.
void require_same_count(const char* function, std::uint64_t count, std::uint64_t shape,
                        MPI_Comm comm);

/// An ordinary part's value. A reducer of Kokkos's needs a result, but joins without it.
template <class Part>
struct Joined {
  typename Part::Element value;

  void operator+=(const Joined& other) {
    typename Part::Element unused{};
    Part{decltype(Part::reducer)(unused), nullptr, 1}.join(Nothing{}, value, other.value);
  }
};

/// The ranks of a communicator, for an Output or a reduction along axes.
struct Ranks {
  const char* function;
  MPI_Comm comm;
  bool is_frugal = false;  ///< It spends more collectives to send fewer bytes.

  template <class Fixed>
  void operator()(ThreadSum<Fixed>* sums, std::size_t count) const {
    using Sum = AccumulatorOf<typename Fixed::Scalar, Fixed>;
    static_assert(sizeof(Sum) == sizeof *sums);
    Mpi::allreduce(function, sums, count, handles_of<Sum>(function), comm);
  }

  void require_same(std::uint64_t count, std::uint64_t shape) const {
    if (is_frugal) require_same_count(function, count, shape, comm);
  }

  template <class Part, class Item>
  void merge(const Part& /*part*/, Item* items, std::size_t count,
             [[maybe_unused]] bool rounds) const {
    if constexpr (Part::exact) {
      rounds&& is_frugal ? merge_to_round(function, items, count, comm) : (*this)(items, count);
    } else {
      Mpi::allreduce(function, items, count, handles_of<Joined<Part>>(function), comm);
    }
  }
};

template <class Use, class Arguments, std::size_t... I>
auto with_ranks_of(Ranks ranks, const Use& use, const Arguments& all,
                   std::index_sequence<I...> /*but_last*/) {
  const auto& comm = std::get<sizeof...(I)>(all);
  static_assert(std::is_convertible_v<decltype(comm), MPI_Comm>,
                "ReduceX::Mpi: the last argument is the communicator");
  ranks.comm = comm;
  return use(ranks, std::get<I>(all)...);
}

/// Calls `use(ranks, arguments...)`, with the ranks of the last argument in place of that.
template <class Use, class First, class... Rest>
auto with_ranks(const char* function, bool is_frugal, const Use& use, const First& first,
                const Rest&... rest) {
  return Mpi::with_ranks_of({function, {}, is_frugal}, use, std::tie(first, rest...),
                            std::index_sequence_for<Rest...>{});
}

}  // namespace ReduceX::Impl::Mpi
