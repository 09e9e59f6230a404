#include <ReduceX/algorithm/scan/host/BatchScan.hpp>
#include <ReduceX/algorithm/scan/host/PrefixKernel.hpp>
#include <ReduceX/backend/host/DefaultArithmetic.hpp>
#include <tuple>

namespace ReduceX::Impl::Scan {

namespace {

using Host::PrefixOutcome;

template <class Fixed>
Host::Leading leading_of(const Settled<Fixed>& sum) {
  constexpr int bits = FloatFormat<double>::precision, far = 1 << 20;
  if (sum.width() == 0) return {0, 0, -far, far};
  const auto part = [&](int position) {
    const auto whole =
        static_cast<double>(sum.bits_from(position) & ((std::uint64_t{1} << bits) - 1));
    return std::ldexp(sum.negative() ? -whole : whole, position + Fixed::unit_exponent);
  };
  return {part(sum.width() - bits), part(sum.width() - 2 * bits),
          sum.width() + Fixed::unit_exponent, sum.lowest_bit() + Fixed::unit_exponent};
}

/// A term at a time. It rounds every prefix, or only those that are NaN.
template <class T>
void scan_slowly(Exact<T>& sum, const T* terms, std::size_t count, T* prefixes, bool all) {
  using Format = FloatFormat<T>;
  for (std::size_t k = 0; k < count; ++k) {
    const unsigned specials = sum.specials();
    sum.add_to_words(bits_of(terms[k]));
    if (k != 0 && specials != 0 && specials == sum.specials()) {
      prefixes[k] = prefixes[k - 1];
    } else if (all || Format::is_nan(bits_of(prefixes[k]))) {
      prefixes[k] = round_words(sum);
    }
  }
}

}  // namespace

template <class T>
void scan_batch(Exact<T>& sum, T* terms, std::size_t count, T* prefixes, Host::InstructionSet set) {
  const Host::DefaultArithmetic arithmetic;
  const Settled<FixedFormat<T>> settled(sum);
  if (settled.special() != 0) return scan_slowly(sum, terms, count, prefixes, true);

  const std::size_t padded = round_up(count, Host::batch_granule);
  std::fill(terms + count, terms + padded, T{0});
  const auto& kernels = Host::kernels_for<Host::PrefixKernels>(set);
  const auto kernel =
      std::get<Host::PrefixKernels::Kernel<T>>(std::pair(kernels.floats, kernels.doubles));
  Host::Leading leading = leading_of(settled);
  const PrefixOutcome outcome = kernel(terms, padded, leading, prefixes);

  if (outcome == PrefixOutcome::exact) {
    sum.clear();
    for (const double part : {leading.high, leading.low})
      sum.add_piece(ShortSum<FixedFormat<T>>::piece_of(bits_of(part)));
  } else if (outcome == PrefixOutcome::proven) {
    Host::BatchSum<T> batch(set);
    batch.add(terms, count);
    sum.add(batch.total());
  } else {
    scan_slowly(sum, terms, count, prefixes, outcome == PrefixOutcome::refused);
  }
}

template void scan_batch(Exact<float>&, float*, std::size_t, float*, Host::InstructionSet);
template void scan_batch(Exact<double>&, double*, std::size_t, double*, Host::InstructionSet);

}  // namespace ReduceX::Impl::Scan
