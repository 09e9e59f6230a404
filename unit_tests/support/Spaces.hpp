#pragma once

#include <ReduceX.hpp>

#include "Errors.hpp"
#include "Inputs.hpp"

namespace Testing {

template <class... Types>
struct Distinct {
  template <class Next>
  using With =
      std::conditional_t<(std::is_same_v<Next, Types> || ...), Distinct, Distinct<Types..., Next>>;
  using type = testing::Types<Types...>;
};

#ifdef KOKKOS_ENABLE_SERIAL
using SerialSpace = Kokkos::Serial;
#else
using SerialSpace = Kokkos::DefaultHostExecutionSpace;
#endif

#ifdef TESTING_ONLY_DEFAULT_SPACE
using Spaces = testing::Types<Kokkos::DefaultExecutionSpace>;
#else
using Spaces = Distinct<Kokkos::DefaultExecutionSpace>::With<
    Kokkos::DefaultHostExecutionSpace>::With<SerialSpace>::type;
#endif

struct SpaceName {
  template <class Space>
  static std::string GetName(int /*index*/) {
    return Space::name();
  }
};

/// Defines a test over every enabled space. Its body is a free function template over `Space`,
/// because nvcc takes no device lambda in a test's private member function.
#define SPACE_TEST(Suite, Name)                         \
  template <class Space>                                \
  void Suite##Name();                                   \
  TYPED_TEST(Suite, Name) { Suite##Name<TypeParam>(); } \
  template <class Space>                                \
  void Suite##Name()

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SPACE_SUITE(Suite)               \
  template <class Space>                 \
  class Suite : public testing::Test {}; \
  TYPED_TEST_SUITE(Suite, Testing::Spaces, Testing::SpaceName)
// NOLINTEND(bugprone-macro-parentheses)

template <class Space>
inline constexpr bool is_gpu = ReduceX::SpaceTraits<Space>::is_gpu;

/// The engine that reduces a range.
template <class Space>
inline constexpr ReduceX::Engine engine_of =
    is_gpu<Space>                             ? ReduceX::Engine::gpu
    : ReduceX::SpaceTraits<Space>::has_engine ? ReduceX::Engine::host
                                              : ReduceX::Engine::kokkos;

template <class Space, class T>
using Array = Kokkos::View<T*, typename Space::memory_space>;
template <class Space, class T>
using Cell = Kokkos::View<T, typename Space::memory_space>;

template <class Space, class T>
Array<Space, T> to_view(const std::vector<T>& values) {
  const Array<Space, T> view("values", values.size());
  Kokkos::deep_copy(view, Kokkos::View<const T*, Kokkos::HostSpace>(values.data(), values.size()));
  return view;
}

template <class View>
auto to_vector(const View& view) {
  std::vector<typename View::value_type> values(view.size());
  Kokkos::deep_copy(
      Kokkos::View<typename View::value_type*, Kokkos::HostSpace>(values.data(), values.size()),
      view);
  return values;
}

template <class View>
auto value_of(const View& view) {
  typename View::value_type value;
  Kokkos::deep_copy(value, view);
  return value;
}

template <class Space>
Kokkos::RangePolicy<Space> range(std::size_t count) {
  return Kokkos::RangePolicy<Space>(0, count);
}

/// `sum += terms(i)`, for a `Sum` that is a T or an accumulator.
template <class Space, class T, class Sum = T>
struct AddTerms {
  using execution_space = Space;
  Array<Space, T> terms;
  KOKKOS_FUNCTION void operator()(int i, Sum& sum) const { sum += terms(i); }
};

}  // namespace Testing
