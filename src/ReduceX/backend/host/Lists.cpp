#include <ReduceX/backend/host/BatchKernel.hpp>
#include <ReduceX/backend/host/DefaultArithmetic.hpp>
#include <ReduceX/number/HostForm.hpp>

namespace ReduceX::Impl {

template <class Fixed>
typename Fixed::Scalar HostForm::round_list(const typename Fixed::Term* terms, unsigned count) {
  const Host::DefaultArithmetic arithmetic;
  const auto set = Host::best_instruction_set();
  typename Fixed::Scalar sum;
  if (REDUCEX_IMPL_KERNEL(set, Host::try_round_list, Fixed)(terms, count, sum)) return sum;
  FixedPoint<Fixed> words;
  words.reach(0, Fixed::words);  // That costs less than the wrong guesses as the range grows.
  words.add_terms(terms, count);
  return words.round();
}

template <class Fixed>
int HostForm::condense(const typename Fixed::Term* terms, unsigned count, double* slices) {
  if (count < 4) return -1;
  const Host::DefaultArithmetic arithmetic;
  const auto set = Host::best_instruction_set();
  return REDUCEX_IMPL_KERNEL(set, Host::condense_list, Fixed)(terms, count, slices);
}

REDUCEX_IMPL_FOR_FORMATS(REDUCEX_IMPL_INSTANTIATE, HostForm::round_list);
REDUCEX_IMPL_FOR_FORMATS(REDUCEX_IMPL_INSTANTIATE, HostForm::condense);

}  // namespace ReduceX::Impl
