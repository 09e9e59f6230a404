#pragma once

#include <ReduceX/linalg/blas/Arguments.hpp>
#include <ReduceX/mpi/Merge.hpp>

namespace ReduceX {

namespace Impl::Mpi {

template <Blas::Operation Op, class... Arguments>
auto call(const char* function, const Arguments&... arguments) {
  return Mpi::with_ranks(
      function, false,
      [&](const Ranks& ranks, const auto&... rest) {
        return Blas::call<Op>(function, ranks, rest...);
      },
      arguments...);
}

}  // namespace Impl::Mpi

namespace Mpi {

/// Built as `ReduceX::ExactSum` is, with a communicator last. The reduction is a collective: it
/// merges all ranks' sums before it rounds, and the result is ready on every rank on return.
template <class T, class Space>
class ExactSum {
  // Not a base: as a plain ExactSum, this would give each process only its own sum.
  using Local = ReduceX::ExactSum<T, Space>;

 public:
  using reducer = ExactSum;
  using value_type = typename Local::value_type;
  using result_view_type = typename Local::result_view_type;

  template <class Result>
  ExactSum(Result&& result, MPI_Comm comm) : m_local(std::forward<Result>(result)), m_comm(comm) {}
  template <class Scalar>
  ExactSum(Scalar* result, std::size_t count, MPI_Comm comm)
      : m_local(result, count), m_comm(comm) {}
  template <class Result,
            std::enable_if_t<!std::is_base_of_v<ExactSum, Impl::Plain<Result>>, int> = 0>
  explicit ExactSum(Result&& result) : m_local(std::forward<Result>(result)) {
    static_assert(Impl::always_false<Result>,
                  "ReduceX::Mpi::ExactSum takes a communicator after its result");
  }

  KOKKOS_FUNCTION void init(value_type& sum) const { m_local.init(sum); }
  template <class U>
  KOKKOS_FORCEINLINE_FUNCTION void join(value_type& sum, const U& term) const {
    m_local.join(sum, term);
  }
  KOKKOS_FUNCTION auto reference() const { return m_local.reference(); }
  REDUCEX_IMPL_ANY_VISITOR
  KOKKOS_FUNCTION result_view_type view() const { return m_local.view(); }
  REDUCEX_IMPL_ANY_VISITOR
  KOKKOS_FUNCTION bool references_scalar() const { return m_local.references_scalar(); }

  Impl::Output<typename Space::memory_space, Impl::Mpi::Ranks> impl_output() const {
    return {m_local.impl_output().data(),
            m_local.impl_output().form,
            {"ReduceX::Mpi::ExactSum", m_comm}};
  }

 private:
  Local m_local;
  MPI_Comm m_comm{};
};

// Blas's functions for vectors whose rows are spread over ranks, with a communicator last.

template <class... Arguments>
auto sum(const Arguments&... arguments) {
  return Impl::Mpi::call<Impl::Blas::Operation::sum>("ReduceX::Mpi::sum", arguments...);
}

template <class... Arguments>
auto dot(const Arguments&... arguments) {
  return Impl::Mpi::call<Impl::Blas::Operation::dot>("ReduceX::Mpi::dot", arguments...);
}

template <class... Arguments>
auto nrm1(const Arguments&... arguments) {
  return Impl::Mpi::call<Impl::Blas::Operation::nrm1>("ReduceX::Mpi::nrm1", arguments...);
}

template <class... Arguments>
auto nrm2(const Arguments&... arguments) {
  return Impl::Mpi::call<Impl::Blas::Operation::nrm2>("ReduceX::Mpi::nrm2", arguments...);
}

}  // namespace Mpi
}  // namespace ReduceX
