#include <ReduceX/backend/host/BatchSum.hpp>
#include <ReduceX/backend/host/DefaultArithmetic.hpp>
#include <ReduceX/linalg/sparse/host/Multiply.hpp>
#include <algorithm>
#include <tuple>

namespace ReduceX::Impl::Sparse {

namespace {

template <class T>
class RowWork final : public Segmented::HostWork<FixedFormat<T, 2>> {
 public:
  RowWork(const Problem<T>& problem, Host::InstructionSet set) : m_problem(problem), m_set(set) {}

  std::size_t settle(std::uint64_t first, std::size_t count, std::uint64_t* left) const override {
    const Host::DefaultArithmetic arithmetic;
    const auto& kernels = Host::kernels_for<Host::RowKernels>(m_set);
    return std::get<Host::RowKernels::Kernel<T>>(std::pair(kernels.floats, kernels.doubles))(
        m_problem, first, count, left);
  }

  void add(std::uint64_t from, std::uint64_t to, ThreadSum<FixedFormat<T, 2>>& sum) const override {
    const Host::DefaultArithmetic arithmetic;
    Host::ProductBatchSum<T> batches(m_set);
    T x[Host::max_batch];
    for (; from < to; from += Host::max_batch) {
      const auto count = std::min<std::size_t>(to - from, Host::max_batch);
      for (std::size_t k = 0; k < count; ++k) x[k] = m_problem.term(from + k).b;
      batches.add(m_problem.values + from, x, count);
    }
    sum.add(batches.total());
  }

  void store(std::uint64_t row, T sum) const override {
    const Host::DefaultArithmetic arithmetic;
    m_problem.store(row, sum);
  }

 private:
  const Problem<T>& m_problem;
  Host::InstructionSet m_set;
};

}  // namespace

template <class T>
void multiply_on_host(const Problem<T>& problem, int chunks, const RunChunks& run,
                      Host::InstructionSet set) {
  Segmented::run_job<FixedFormat<T, 2>>(problem.segments(), RowWork<T>(problem, set), chunks, run);
}

template void multiply_on_host(const Problem<float>&, int, const RunChunks&, Host::InstructionSet);
template void multiply_on_host(const Problem<double>&, int, const RunChunks&, Host::InstructionSet);

}  // namespace ReduceX::Impl::Sparse
