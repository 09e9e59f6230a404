#include <numeric>
#include <random>
#include <set>

#include "Definition.hpp"
#include "support/Spaces.hpp"

namespace {

using namespace Testing;
using ReduceX::fingerprint;
using ReduceX::fingerprint_term;

struct Atom {
  float position[3];
  std::int16_t kind, charge;
  std::int32_t number;
};

template <class T>
std::vector<T> random_values(std::size_t count) {
  std::mt19937 random(7);
  std::vector<unsigned char> bytes(count * sizeof(T));
  for (unsigned char& byte : bytes) byte = static_cast<unsigned char>(random());
  std::vector<T> values(count);
  std::copy(bytes.begin(), bytes.end(), reinterpret_cast<unsigned char*>(values.data()));
  return values;
}

template <class T>
std::uint64_t defined(const std::vector<T>& values) {
  return defined_fingerprint(values.data(), values.size(), sizeof(T));
}

// People keep fingerprints in their own tests, so these values may never change.
TEST(FingerprintTerm, IsPinned) {
  EXPECT_EQ(fingerprint_term(0, 0.0), 0xe62823045436b48fU);
  EXPECT_EQ(fingerprint_term(1, 1.0), 0x83566d2ac8e76847U);
  EXPECT_EQ(fingerprint_term(2, -1.5F), 0xc10e0198833538c7U);
  EXPECT_EQ(fingerprint_term(~std::uint64_t{0}, std::int16_t{-2}), 0x57710be899f14834U);
  EXPECT_EQ(fingerprint_term(3, Kokkos::complex<double>(1, -2)), 0xbb5d69257426bceeU);
}

TEST(FingerprintTerm, TellsEveryChangedBitAndEverySwap) {
  std::set<std::uint64_t> changes{0};
  constexpr std::uint64_t keys = 500, one = 0x3ff0000000000000;
  // A swap goes unseen exactly if the same change of value changes two positions' terms alike.
  for (std::uint64_t key = 0; key < keys; ++key) {
    for (int bit = 0; bit < 64; ++bit)
      changes.insert(fingerprint_term(key, one ^ std::uint64_t{1} << bit) -
                     fingerprint_term(key, one));
  }
  EXPECT_EQ(changes.size(), 1 + 64 * keys);
}

TEST(FingerprintTerm, DividesRightUpToTheLargestIndex) {
  using namespace ReduceX::Impl::Fingerprint;
  std::mt19937 random(3);
  const double value = 1.5;
  for (int turn = 0; turn < 3000; ++turn) {
    const std::uint64_t rows = (random() >> 1 >> turn % 31) + 1;
    const Axes axes{{{rows, 0, 7 * key_factor}, {most_in_a_kernel / rows, 0, key_factor}}, 2};
    const Terms<double, 2, false> terms(&value, seed_of(0), axes);
    for (const std::uint64_t i : {rows - 1, axes.size() - rows, axes.size() - 1}) {
      std::uint64_t sum = 0;
      terms(static_cast<std::uint32_t>(i), sum);
      ASSERT_EQ(sum, fingerprint_term(i % rows * 7 + i / rows, value))
          << i << " in rows of " << rows;
    }
  }
}

SPACE_SUITE(Fingerprint);

template <class Space, class T>
void expect_defined(std::size_t count) {
  const std::vector<T> values = random_values<T>(count);
  EXPECT_EQ(fingerprint(Space(), to_view<Space>(values)), defined(values))
      << count << " elements of " << sizeof(T) << " bytes";
}

SPACE_TEST(Fingerprint, FollowsItsDefinition) {
  for (const std::size_t count : {0, 1, 63, 1025, 20011}) expect_defined<Space, double>(count);
  expect_defined<Space, std::uint8_t>(3001);
  expect_defined<Space, Atom>(1001);
  EXPECT_EQ(fingerprint(to_view<Space>(std::vector<double>{1, 2, 3})), 0x8a1fc28d746fecd9U);
  const Cell<Space, double> cell("cell");
  Kokkos::deep_copy(cell, 2.5);
  EXPECT_EQ(fingerprint(cell), fingerprint_term(0, 2.5));
}

/// Lays `values` out with these strides among other numbers, and takes the fingerprint of that.
template <class Space, class Data>
void expect_strided(const std::vector<std::size_t>& extents,
                    const std::vector<std::size_t>& strides) {
  Kokkos::LayoutStride layout;
  std::size_t size = 1, span = 1;
  for (std::size_t d = 0; d < extents.size(); ++d) {
    layout.dimension[d] = extents[d];
    layout.stride[d] = strides[d];
    size *= extents[d];
    span += (extents[d] - 1) * strides[d];
  }
  const std::vector<double> values = random_values<double>(size);
  std::vector<double> memory(span, 99);
  for (std::size_t k = 0; k < size; ++k) {
    std::size_t offset = 0;
    for (std::size_t d = extents.size(), rest = k; d-- > 0; rest /= extents[d])
      offset += rest % extents[d] * strides[d];
    memory[offset] = values[k];
  }
  const auto owner = to_view<Space>(memory);
  const Kokkos::View<Data, Kokkos::LayoutStride, typename Space::memory_space> view(owner.data(),
                                                                                    layout);
  EXPECT_EQ(fingerprint(Space(), view), defined(values)) << testing::PrintToString(strides);
  // The same in several kernels, as for more than 2^31 elements.
  EXPECT_EQ(ReduceX::Impl::Fingerprint::sum_view("pieces", Space(), view, 0, size / 40 + 1),
            defined(values));
}

SPACE_TEST(Fingerprint, IgnoresLayoutAndGaps) {
  expect_strided<Space, double*>({1000}, {3});
  expect_strided<Space, double*>({1}, {3});
  for (const std::vector<std::size_t>& strides : std::vector<std::vector<std::size_t>>{
           {91, 13, 1}, {1, 33, 231}, {182, 26, 2}, {100, 13, 1}, {1, 40, 300}, {7, 1, 231}})
    expect_strided<Space, double***>({33, 7, 13}, strides);
  expect_strided<Space, double***>({1, 700, 1}, {5, 1, 5});
  // A rank costs two kernels to compile, so the largest is tried on one space.
  if constexpr (std::is_same_v<Space, Kokkos::DefaultExecutionSpace>)
    expect_strided<Space, double********>({2, 3, 2, 2, 3, 2, 2, 3},
                                          {1, 2, 6, 12, 24, 72, 144, 288});
}

SPACE_TEST(Fingerprint, TakesKokkosLayoutsAndSubviews) {
  using Memory = typename Space::memory_space;
  const std::vector<double> values = random_values<double>(std::size_t{41} * 5 * 3);
  const auto flat = to_view<Space>(values);
  const Kokkos::View<const double** [3], Kokkos::LayoutRight, Memory> right(flat.data(), 41, 5);
  const Kokkos::View<double** [3], Kokkos::LayoutLeft, Memory> left(
      Kokkos::view_alloc("left", Kokkos::AllowPadding), 41, 5);
  Kokkos::deep_copy(left, right);
  EXPECT_EQ(fingerprint(Space(), right), defined(values));
  EXPECT_EQ(fingerprint(Space(), left), defined(values));
  EXPECT_EQ(fingerprint(Space(), Kokkos::subview(left, std::pair(0, 7), Kokkos::ALL, Kokkos::ALL)),
            defined_fingerprint(values.data(), std::size_t{7} * 15, sizeof(double)));
  EXPECT_EQ(fingerprint(Space(), decltype(left)("empty", 4, 0)), 0U);
  EXPECT_TRUE(refuses([] { fingerprint(Cell<Space, double>()); },
                      {"ReduceX::fingerprint", "not allocated"}));
}

SPACE_TEST(Fingerprint, TermsWithGlobalKeysIgnoreOrder) {
  const std::vector<double> values = random_values<double>(999);
  std::vector<int> numbers(values.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  std::shuffle(numbers.begin(), numbers.end(), std::mt19937(1));
  std::vector<double> shuffled(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) shuffled[i] = values[numbers[i]];
  const auto mass = to_view<Space>(shuffled);
  const auto number = to_view<Space>(numbers);
  std::uint64_t total = 0;
  Kokkos::parallel_reduce(
      range<Space>(values.size()),
      KOKKOS_LAMBDA(int i, std::uint64_t& sum) {
        sum += ReduceX::fingerprint_term(number(i), mass(i));
      },
      total);
  EXPECT_EQ(total, defined(values));
}

}  // namespace
