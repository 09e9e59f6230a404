#include "Reference.hpp"

#include <boost/multiprecision/cpp_int.hpp>
#include <cmath>
#include <cstring>
#include <limits>
#include <sstream>

namespace Testing {

namespace {

using Integer = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                              boost::multiprecision::et_off>;

/// Every T is a whole multiple of 2^quantum<T>.
template <class T>
constexpr int quantum = std::numeric_limits<T>::min_exponent - std::numeric_limits<T>::digits;

template <class T>
Integer in_quanta(T value) {
  constexpr int digits = std::numeric_limits<T>::digits;
  int exponent = 0;
  const auto mantissa =
      static_cast<long long>(std::ldexp(std::frexp(std::abs(value), &exponent), digits));
  const int shift = exponent - digits - quantum<T>;
  const Integer magnitude = shift >= 0 ? Integer(mantissa) << shift : Integer(mantissa) >> -shift;
  return value < 0 ? -magnitude : magnitude;
}

/// The T nearest to `value` * 2^exponent, for an exponent of at most the quantum.
template <class T>
T nearest(const Integer& value, int exponent) {
  if (value == 0) return 0;
  const Integer magnitude = abs(value);
  const int dropped = std::max(
      static_cast<int>(msb(magnitude)) + 1 - std::numeric_limits<T>::digits, quantum<T> - exponent);
  const Integer unit = Integer(1) << dropped;
  Integer kept = magnitude / unit;
  const Integer twice_rest = 2 * (magnitude % unit);
  if (twice_rest > unit || (twice_rest == unit && bit_test(kept, 0))) ++kept;
  const T result = std::ldexp(static_cast<T>(kept.convert_to<long long>()), dropped + exponent);
  return value < 0 ? -result : result;
}

/// The finite products, in squared quanta. The others are added to `not_finite`.
template <class T>
Integer sum_products(const std::vector<T>& factors, T& not_finite) {
  Integer sum = 0;
  for (std::size_t i = 0; i < factors.size(); i += 2) {
    if (std::isfinite(factors[i]) && std::isfinite(factors[i + 1])) {
      sum += in_quanta(factors[i]) * in_quanta(factors[i + 1]);
    } else {
      not_finite += factors[i] * factors[i + 1];
    }
  }
  return sum;
}

template <class T>
testing::AssertionResult compare_bits(T actual, T expected) {
  if (std::isnan(expected)) expected = std::numeric_limits<T>::quiet_NaN();
  // NOLINTNEXTLINE(*-memory-comparison)
  if (std::memcmp(&actual, &expected, sizeof(T)) == 0) return testing::AssertionSuccess();
  std::ostringstream text;
  text << std::hexfloat << "got " << actual << ", expected " << expected;
  return testing::AssertionFailure() << text.str();
}

}  // namespace

template <class T>
T reference_sum(const std::vector<T>& terms, int doublings) {
  Integer sum = 0;
  T not_finite = 0;
  for (const T term : terms) {
    if (std::isfinite(term)) {
      sum += in_quanta(term);
    } else {
      not_finite += term;
    }
  }
  return not_finite != 0 ? not_finite : nearest<T>(sum * (Integer(1) << doublings), quantum<T>);
}

template <class T>
std::vector<T> reference_prefixes(const std::vector<T>& terms) {
  Integer sum = 0;
  T not_finite = 0;
  std::vector<T> prefixes{0};
  for (const T term : terms) {
    std::isfinite(term) ? void(sum += in_quanta(term)) : void(not_finite += term);
    prefixes.push_back(not_finite != 0 ? not_finite : nearest<T>(sum, quantum<T>));
  }
  return prefixes;
}

template <class T>
T reference_dot(const std::vector<T>& factors) {
  T not_finite = 0;
  const Integer sum = sum_products(factors, not_finite);
  return not_finite != 0 ? not_finite : nearest<T>(sum, 2 * quantum<T>);
}

template <class T>
T reference_root(const std::vector<T>& factors) {
  T not_finite = 0;
  const Integer sum = sum_products(factors, not_finite);
  if (not_finite != 0) return std::sqrt(not_finite);
  if (sum < 0) return std::numeric_limits<T>::quiet_NaN();
  // In quarter quanta, with an odd number standing for all that lies between two halves.
  Integer rest;
  const Integer halves = sqrt(4 * sum, rest);
  return nearest<T>(2 * halves + (rest != 0 ? 1 : 0), quantum<T> - 2);
}

template float reference_dot(const std::vector<float>&);
template double reference_dot(const std::vector<double>&);
template std::vector<float> reference_prefixes(const std::vector<float>&);
template std::vector<double> reference_prefixes(const std::vector<double>&);
template float reference_root(const std::vector<float>&);
template double reference_root(const std::vector<double>&);
template float reference_sum(const std::vector<float>&, int);
template double reference_sum(const std::vector<double>&, int);

testing::AssertionResult same_bits(double actual, double expected) {
  return compare_bits(actual, expected);
}
testing::AssertionResult same_bits(float actual, float expected) {
  return compare_bits(actual, expected);
}

}  // namespace Testing
