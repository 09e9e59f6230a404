#include <ReduceX/reducer/Checkpoint.hpp>
#include <algorithm>
#include <boost/crc.hpp>

#include "support/Errors.hpp"
#include "support/Inputs.hpp"

struct Triple {
  double value[3];
};
template <>
struct ReduceX::Components<Triple> {
  using scalar = double;
  static constexpr int count = 3;
};

namespace {

using namespace Testing;
using namespace ReduceX;
using Bytes = std::vector<std::byte>;

Bytes with_checksum(std::initializer_list<int> numbers) {
  Bytes bytes;
  for (const int number : numbers) bytes.push_back(static_cast<std::byte>(number));
  boost::crc_32_type crc;
  crc.process_bytes(bytes.data(), bytes.size());
  for (int i = 0; i < 4; ++i) bytes.push_back(static_cast<std::byte>(crc.checksum() >> 8 * i));
  return bytes;
}

// -0x1003 * 2^-4, 0 and infinity. Every release must load these bytes.
const Bytes version_1 =
    with_checksum({'R', 'D', 'X', 'A', 1, 0, 8, 1, 3, 0, 2, 0xfc, 0xff, 2, 0, 0x03, 0x10, 0, 4});

TEST(Checkpoint, VersionOneIsAsDocumented) {
  Superaccumulator<Triple> sum;
  sum += Triple{{-256, 1, std::numeric_limits<double>::infinity()}};
  sum -= Triple{{0.1875, 1, 7}};
  EXPECT_EQ(save_accumulator(sum), version_1);
  EXPECT_TRUE(load_accumulator<Superaccumulator<Triple>>(version_1) == sum);
}

template <class Sum, class T, class Add>
void check_round_trips(const std::vector<Input<T>>& inputs, std::size_t step, const Add& add) {
  for (const auto& input : inputs) {
    Sum forward, backward, resumed;
    const std::size_t count = input.terms.size() / step;
    for (std::size_t i = 0; i < count; ++i) {
      add(forward, &input.terms[i * step]);
      add(backward, &input.terms[(count - 1 - i) * step]);
      add(resumed, &input.terms[i * step]);
      if (i == count / 2) resumed = load_accumulator<Sum>(save_accumulator(resumed));
    }
    const Bytes bytes = save_accumulator(forward);
    EXPECT_EQ(bytes, save_accumulator(backward)) << input.name;
    EXPECT_EQ(bytes, save_accumulator(resumed)) << input.name;
    EXPECT_TRUE(load_accumulator<Sum>(bytes) == forward) << input.name;
    EXPECT_TRUE(same_bits(load_accumulator<Sum>(bytes).round(), input.sum)) << input.name;
  }
}

template <class T>
void check_round_trips() {
  check_round_trips<Superaccumulator<T>>(hard_inputs<T>(), 1,
                                         [](auto& sum, const T* term) { sum += *term; });
  check_round_trips<ProductAccumulator<T>>(
      hard_products<T>(), 2, [](auto& sum, const T* term) { sum.add_product(term[0], term[1]); });
}

TEST(Checkpoint, EqualSumsGiveEqualBytesAndLoadWhole) {
  check_round_trips<float>();
  check_round_trips<double>();
}

template <class Sum = Superaccumulator<Triple>>
testing::AssertionResult is_refused(const Bytes& bytes, const std::string& cause = "") {
  return refuses([&] { static_cast<void>(load_accumulator<Sum>(bytes)); },
                 {"ReduceX::load_accumulator", cause});
}

TEST(Checkpoint, EveryFlippedBitAndEveryOtherLengthIsRefused) {
  for (std::size_t i = 0; i < version_1.size(); ++i) {
    EXPECT_TRUE(is_refused(Bytes(version_1.data(), version_1.data() + i))) << i;
    for (int bit = 0; bit < 8; ++bit) {
      Bytes damaged = version_1;
      damaged[i] ^= std::byte{1} << bit;
      EXPECT_TRUE(is_refused(damaged)) << i;
    }
  }
  Bytes longer = version_1;
  longer.emplace_back();
  EXPECT_TRUE(is_refused(longer, "too long"));
}

TEST(Checkpoint, SaysWhyItRefuses) {
  using Single = Superaccumulator<float>;
  EXPECT_TRUE(is_refused({}, "empty"));
  EXPECT_TRUE(is_refused(with_checksum({'{', '}', 0, 0}), "not a saved accumulator"));
  EXPECT_TRUE(is_refused(with_checksum({'R', 'D', 'X', 'A', 2, 0}), "format version 2"));
  EXPECT_TRUE(is_refused<ProductAccumulator<float>>(
      version_1, "a Superaccumulator of 3 doubles, not a ProductAccumulator of 1 float"));
  // Right checksums: an unknown state, an even magnitude, and exponents beyond either end.
  EXPECT_TRUE(
      is_refused<Single>(with_checksum({'R', 'D', 'X', 'A', 1, 0, 4, 1, 1, 0, 6}), "damaged"));
  for (const auto& [high, magnitude] : {std::pair(0, 2), {0x7f, 1}, {0xff, 1}}) {
    EXPECT_TRUE(is_refused<Single>(
        with_checksum({'R', 'D', 'X', 'A', 1, 0, 4, 1, 1, 0, 1, 0, high, 1, 0, magnitude}),
        "damaged"));
  }
}

}  // namespace
