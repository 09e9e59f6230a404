#pragma once

// The format is in docs/file-formats.md.

#include <ReduceX/reducer/ProductAccumulator.hpp>
#include <cstddef>
#include <vector>

namespace ReduceX {

namespace Impl {

template <class Fixed>
std::vector<std::byte> encode_sums(const ThreadSum<Fixed>* sums, int count);
/// `sums` are zero.
template <class Fixed>
void decode_sums(const std::byte* bytes, std::size_t size, ThreadSum<Fixed>* sums, int count);

}  // namespace Impl

/// An accumulator's exact value as bytes that any machine and any later release can load.
/// Equal sums give equal bytes.
template <class Sum>
std::vector<std::byte> save_accumulator(const Sum& sum) {
  static_assert(Impl::is_accumulator<Sum>,
                "ReduceX::save_accumulator takes a Superaccumulator or a ProductAccumulator");
  return Impl::encode_sums(&Impl::Sums::of(sum, 0), Impl::component_count<Sum>);
}

/// The accumulator that `save_accumulator` turned into these bytes. Throws std::invalid_argument
/// if they are damaged, of a newer format, or of another type of accumulator.
template <class Sum>
[[nodiscard]] Sum load_accumulator(const void* bytes, std::size_t size) {
  static_assert(Impl::is_accumulator<Sum>,
                "ReduceX::load_accumulator gives a Superaccumulator or a ProductAccumulator");
  Sum sum;
  Impl::decode_sums(static_cast<const std::byte*>(bytes), size, &Impl::Sums::of(sum, 0),
                    Impl::component_count<Sum>);
  return sum;
}

template <class Sum>
[[nodiscard]] Sum load_accumulator(const std::vector<std::byte>& bytes) {
  return ReduceX::load_accumulator<Sum>(bytes.data(), bytes.size());
}

}  // namespace ReduceX
