#include <ReduceX/backend/host/DefaultArithmetic.hpp>
#include <ReduceX/backend/host/ListKernel.hpp>

namespace ReduceX::Impl {

namespace {

template <class Fixed>
const Host::ListKernel<Fixed>& kernel() {
  static const Host::ListKernel<Fixed> best =
      Host::kernels_for<Host::ListKernels>(Host::best_instruction_set());
  return best;
}

}  // namespace

template <class Fixed>
typename Fixed::Scalar HostForm::round_list(const typename Fixed::Term* terms, unsigned count) {
  const Host::DefaultArithmetic arithmetic;
  if (typename Fixed::Scalar sum; kernel<Fixed>().try_round(terms, count, sum)) return sum;
  FixedPoint<Fixed> words;
  words.reach(0, Fixed::words);  // That costs less than the wrong guesses as the range grows.
  words.add_terms(terms, count);
  return words.round();
}

template <class Fixed>
int HostForm::condense(const typename Fixed::Term* terms, unsigned count, double* slices) {
  if (count < 4) return -1;
  const Host::DefaultArithmetic arithmetic;
  return kernel<Fixed>().condense(terms, count, slices);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define REDUCEX_IMPL_INSTANTIATE(T, degree)                                                    \
  template T HostForm::round_list<FixedFormat<T, degree>>(const FixedFormat<T, degree>::Term*, \
                                                          unsigned);                           \
  template int HostForm::condense<FixedFormat<T, degree>>(const FixedFormat<T, degree>::Term*, \
                                                          unsigned, double*)
// NOLINTEND(bugprone-macro-parentheses)
REDUCEX_IMPL_INSTANTIATE(float, 1);
REDUCEX_IMPL_INSTANTIATE(double, 1);
REDUCEX_IMPL_INSTANTIATE(float, 2);
REDUCEX_IMPL_INSTANTIATE(double, 2);

}  // namespace ReduceX::Impl
