#include <ReduceX/algorithm/scan/host/BatchScan.hpp>
#include <ReduceX/backend/host/BatchKernel.hpp>
#include <ReduceX/backend/host/DefaultArithmetic.hpp>
#include <ReduceX/number/Settled.hpp>

namespace ReduceX::Impl::Scan {

namespace {

using Host::PrefixOutcome;

template <class Fixed>
Host::Start start_of(const Settled<Fixed>& sum) {
  constexpr int bits = Binary64::precision, far = 1 << 20;
  if (sum.width() == 0) return {0, 0, -far, far};
  const auto part = [&](int position) {
    const auto whole =
        static_cast<double>(sum.bits_from(position) & ((std::uint64_t{1} << bits) - 1));
    return std::ldexp(sum.negative() ? -whole : whole, position + Fixed::unit_exponent);
  };
  return {part(sum.width() - bits), part(sum.width() - 2 * bits),
          sum.width() + Fixed::unit_exponent, sum.lowest_bit() + Fixed::unit_exponent};
}

}  // namespace

template <class T>
void scan_batch(Exact<T>& sum, T* terms, std::size_t count, T* prefixes, bool carries,
                Host::InstructionSet set) {
  const Host::DefaultArithmetic arithmetic;
  const std::size_t padded = round_up(count, Host::batch_granule);
  std::fill(terms + count, terms + padded, T{0});
  const auto kernel = REDUCEX_IMPL_KERNEL(set, Host::scan_in_vectors, T);
  const Settled<FixedFormat<T>> settled(sum);
  Host::Start start = start_of(settled);
  const PrefixOutcome outcome =
      settled.special() != 0 ? PrefixOutcome::refused : kernel(terms, padded, start, prefixes);

  if (outcome == PrefixOutcome::partial || outcome == PrefixOutcome::refused) {
    auto unproven = static_cast<unsigned>(count);
    while (outcome == PrefixOutcome::partial && unproven != 0 &&
           !std::isnan(prefixes[unproven - 1]))
      --unproven;
    std::fill_n(terms, round_prefixes<ScalarArithmetic>(sum, terms, unproven, prefixes), T{0});
  }
  if (!carries) return;
  if (outcome == PrefixOutcome::exact) {
    sum.clear();
    for (const double part : {start.high, start.low})
      sum.add(piece_of<FixedFormat<T>>(bits_of(part)));
  } else {
    Host::BatchSum<T> batch(set);
    batch.add(terms, count);
    sum.add(batch.total());
  }
}

template void scan_batch(Exact<float>&, float*, std::size_t, float*, bool, Host::InstructionSet);
template void scan_batch(Exact<double>&, double*, std::size_t, double*, bool, Host::InstructionSet);

}  // namespace ReduceX::Impl::Scan
