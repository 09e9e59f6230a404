#pragma once

// The interface to the vector code for a ThreadSum's list. It needs DefaultArithmetic.

#include <ReduceX/backend/host/Processor.hpp>
#include <ReduceX/number/HostForm.hpp>

namespace ReduceX::Impl::Host {

template <class Fixed>
struct ListKernel {
  /// Whether it could prove the rounded sum.
  bool (*try_round)(const typename Fixed::Term* terms, unsigned count, typename Fixed::Scalar& sum);
  /// As `HostForm::condense`.
  int (*condense)(const typename Fixed::Term* terms, unsigned count, double* slices);
};

struct ListKernels : ListKernel<FixedFormat<float>>,
                     ListKernel<FixedFormat<double>>,
                     ListKernel<FixedFormat<float, 2>>,
                     ListKernel<FixedFormat<double, 2>> {};

REDUCEX_IMPL_DECLARE_VARIANTS(ListKernels);

}  // namespace ReduceX::Impl::Host
