#include "ScanInputs.hpp"
#include "support/Spaces.hpp"

namespace {

using namespace Testing;
using namespace ReduceX;

SPACE_SUITE(Segments);

/// Adds its term, and then spoils it, so a second call for an index would show.
template <class Space, class T, class Sum = T>
struct TakeTerms {
  Array<Space, T> terms;
  KOKKOS_FUNCTION void operator()(int i, Sum& sum) const {
    if constexpr (std::is_same_v<Sum, Superaccumulator<T>>) sum += 0x1p100F;
    sum += terms(i);
    if constexpr (std::is_same_v<Sum, Superaccumulator<T>>) sum -= 0x1p100F;
    terms(i) = 7;
  }
};

template <class Space, class T, class... Sum>
void check(const std::vector<int>& offsets, const std::vector<T>& terms) {
  const auto expected = reference_segments(offsets, terms);
  const auto starts = to_view<Space>(offsets);
  const auto sum = [&](const auto& source) {
    const auto sums = to_view<Space>(std::vector<T>(expected.size(), 7));
    segmented_sum(Space(), starts, source, sums);
    EXPECT_TRUE(same_bits(to_vector(sums), expected)) << typeid(source).name();
  };
  sum(to_view<Space>(terms));
  (sum(TakeTerms<Space, T, Sum>{to_view<Space>(terms)}), ...);
}

template <class Space, class T, class... Sum>
void check_hard_inputs() {
  std::vector<int> lengths;
  std::vector<T> terms;
  for (const auto& input : hard_scans<T>(1025, 2)) {
    lengths.push_back(static_cast<int>(input.terms.size()));
    terms.insert(terms.end(), input.terms.begin(), input.terms.end());
  }
  check<Space, T, Sum...>(offsets_of(lengths), terms);
}

SPACE_TEST(Segments, HardInputs) {
  check_hard_inputs<Space, float, float>();
  check_hard_inputs<Space, double, double, Superaccumulator<double>>();
}

SPACE_TEST(Segments, EmptyShortAndHugeOnesOfEveryKindOfData) {
  std::vector<int> lengths{0, 1, 0, 0, 191, 192, 193, 256, 257, 4096, 4097, 0, 16385, 3, 33000, 0};
  for (const int extra : {0, 900}) {  // The mean length decides how many lanes share a segment.
    for (int k = 0; k < extra; ++k) lengths.push_back(k % 19);
    const auto offsets = offsets_of(lengths, 5);
    const auto count = static_cast<std::size_t>(offsets.back()) + 3;
    for (const auto& input : scan_inputs<double>(
             count, {"ordinary", "both infinities", "nearly all binades", "cancellation"})) {
      SCOPED_TRACE(input.name);
      check<Space, double, double, Superaccumulator<double>>(offsets, input.terms);
    }
    check<Space, float, float>(offsets, random_terms<float>(count, -60, 60, 1));
  }
}

template <class Space>
struct Products {
  Array<Space, double> factors;
  KOKKOS_FUNCTION void operator()(std::size_t i, ProductAccumulator<double>& sum) const {
    sum.add_product(factors(2 * i), factors(2 * i + 1));
  }
};

SPACE_TEST(Segments, ProductsWithWideOffsets) {
  std::vector<std::size_t> offsets{0};
  std::vector<double> factors, expected;
  for (const auto& input : hard_products<double>()) {
    factors.insert(factors.end(), input.terms.begin(), input.terms.end());
    offsets.push_back(factors.size() / 2);
    expected.push_back(input.sum);
  }
  const Array<Space, double> sums("sums", expected.size());
  segmented_sum(Space(), to_view<Space>(offsets), Products<Space>{to_view<Space>(factors)}, sums);
  EXPECT_TRUE(same_bits(to_vector(sums), expected));
}

template <class View>
auto every_second_of(const View& view, int first) {
  using Table =
      Kokkos::View<typename View::value_type**, Kokkos::LayoutRight, typename View::memory_space>;
  return Kokkos::subview(Table(view.data(), view.size() / 2, 2), Kokkos::ALL, first);
}

SPACE_TEST(Segments, StridedViewsAndNoSegments) {
  const auto offsets = to_view<Space>(std::vector<int>{0, 9, 1, 9, 3, 9});
  const auto terms = to_view<Space>(std::vector<double>{9, 1, 9, 2, 9, 4});
  const auto sums = to_view<Space>(std::vector<double>(4, 9));
  segmented_sum(Space(), every_second_of(offsets, 0), every_second_of(terms, 1),
                every_second_of(sums, 1));
  segmented_sum(Array<Space, int>(), terms, Array<Space, double>());
  EXPECT_EQ(to_vector(sums), (std::vector<double>{9, 1, 9, 6}));
}

SPACE_TEST(Segments, BadInputThrowsAndTheNextCallIsRight) {
  const std::vector<double> ones(40000, 1);
  const auto terms = to_view<Space>(ones);
  const auto refused = [&](const std::vector<int>& offsets, const auto& source, const char* words) {
    const Array<Space, double> sums("sums", offsets.size() - 1);
    return refuses([&] { segmented_sum(Space(), to_view<Space>(offsets), source, sums); },
                   {"segmented_sum", words});
  };
  std::vector<int> zigzag(5000);
  for (std::size_t k = 1; k < zigzag.size(); k += 2) zigzag[k] = k % 3 == 0 ? 40000 : 3000;
  const TakeTerms<Space, double> functor{to_view<Space>(ones)};
  EXPECT_TRUE(refused(zigzag, terms, "decrease: offsets(1) is 3000, and offsets(2) is 0"));
  EXPECT_TRUE(refused({0, 5, 40001}, terms, "offsets(2) is 40001, and there are 40000"));
  EXPECT_TRUE(refused({0, -2, 5}, terms, "negative: offsets(1) is -2"));
  EXPECT_TRUE(refused({0, 5, -2}, functor, "negative: offsets(2) is -2"));
  EXPECT_TRUE(
      refused({0, 1 << 30, 3}, functor, "decrease: offsets(1) is 1073741824, and offsets(2) is 3"));
  EXPECT_TRUE(refused({4, 2, 9}, functor, "decrease: offsets(0) is 4, and offsets(1) is 2"));

  const auto three = to_view<Space>(std::vector<int>{0, 1, 2});
  const auto part = [&](int count) { return Array<Space, double>(terms, std::pair(1, 1 + count)); };
  EXPECT_TRUE(refuses([&] { segmented_sum(three, terms, part(3)); }, {"3 sums need 4 offsets"}));
  EXPECT_TRUE(refuses([&] { segmented_sum(three, terms, part(2)); }, {"overlap"}));
  EXPECT_EQ(to_vector(terms), ones);
  check<Space, double, double>({0, 3, 300, 40000}, ones);
}

struct OneAndABit {
  KOKKOS_FUNCTION void operator()(std::int64_t i, double& sum) const {
    sum = i >> 33 == 1 ? 1 + 0x1p-20 : 0;
  }
};

TEST(LongRanges, ASegmentPastTwoToThe31) {
  using Space = Kokkos::DefaultExecutionSpace;
  const std::int64_t first = std::int64_t{1} << 33, length = (std::int64_t{1} << 31) + 5;
  const Array<Space, double> sums("sums", 2);
  segmented_sum(to_view<Space>(std::vector{first, first + length, first + length + 1}),
                OneAndABit{}, sums);
  EXPECT_EQ(to_vector(sums),
            (std::vector{static_cast<double>(length) * (1 + 0x1p-20), 1 + 0x1p-20}));
}

}  // namespace
