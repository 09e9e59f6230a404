#include "ScanInputs.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace Testing {

template <class T>
std::vector<ScanInput<T>> scan_inputs(std::size_t count, const std::vector<std::string>& kinds) {
  using Limits = std::numeric_limits<T>;
  constexpr int top = Limits::max_exponent - 1, bottom = Limits::min_exponent - Limits::digits;
  const auto ordinary = random_terms<T>(count, -10, 9, 1);
  std::vector<ScanInput<T>> inputs;
  const auto add = [&](const char* name, const std::vector<T>& terms) {
    if (kinds.empty() || std::count(kinds.begin(), kinds.end(), name) != 0)
      inputs.emplace_back(name, terms);
  };
  // Ordinary terms, with these evenly among them.
  const auto sprinkle = [&](const char* name, std::initializer_list<T> others) {
    std::vector<T> terms = ordinary;
    std::size_t k = 0;
    for (const T other : others) terms[++k * count / (others.size() + 1)] = other;
    add(name, terms);
  };
  sprinkle("ordinary", {});
  sprinkle("one tiny term", {Limits::denorm_min()});
  sprinkle("overflows and comes back",
           {Limits::max(), Limits::max(), -Limits::max(), -Limits::max()});
  sprinkle("both infinities", {-Limits::infinity(), Limits::infinity()});
  sprinkle("NaN", {-Limits::signaling_NaN()});
  add("120 binades", random_terms<T>(count, -60, 59, 2));
  add("nearly all binades", random_terms<T>(count, bottom + 20, top - 20, 3));
  add("subnormals", random_terms<T>(count, bottom, Limits::min_exponent - 6, 4));
  add("cancellation", ill_conditioned<T>(count, 5));

  // Every second prefix is a tie, but for a term far below.
  std::vector<T> ties(count, Limits::epsilon() / 2);
  ties[0] = 1;
  ties[count / 3] = Limits::denorm_min();
  ties[2 * count / 3] = -2 * Limits::denorm_min();
  add("ties", ties);

  ties[count / 3] = std::ldexp(T{1}, -70);
  ties[2 * count / 3] = -2 * ties[count / 3];
  add("ties that two doubles hold", ties);
  add("70 binades", random_terms<T>(count, -35, 34, 7));

  std::vector<T> undone = random_terms<T>(count, bottom + 20, top - 20, 6);
  for (std::size_t i = 0; i < count / 2; ++i) undone[count - 1 - i] = -undone[i];
  add("wide terms and their negatives", undone);
  EXPECT_TRUE(kinds.empty() || kinds.size() == inputs.size()) << "A kind is unknown.";
  return inputs;
}

template <class T>
std::vector<ScanInput<T>> hard_scans(std::size_t longest, std::size_t step) {
  std::vector<ScanInput<T>> inputs;
  std::size_t seen = 0;
  for (const auto* all : {&hard_inputs<T>(), &seam_inputs<T>(false)}) {
    for (const Input<T>& input : *all) {
      if (input.terms.size() <= longest && seen++ % step == 0)
        inputs.emplace_back(input.name, input.terms);
    }
  }
  return inputs;
}

std::vector<int> offsets_of(const std::vector<int>& lengths, int first) {
  std::vector<int> offsets{first};
  for (const int length : lengths) offsets.push_back(offsets.back() + length);
  return offsets;
}

template <class T>
std::vector<T> reference_segments(const std::vector<int>& offsets, const std::vector<T>& terms) {
  std::vector<T> sums;
  for (std::size_t s = 0; s + 1 < offsets.size(); ++s)
    sums.push_back(reference_sum<T>({terms.begin() + offsets[s], terms.begin() + offsets[s + 1]}));
  return sums;
}

template std::vector<ScanInput<float>> scan_inputs(std::size_t, const std::vector<std::string>&);
template std::vector<ScanInput<double>> scan_inputs(std::size_t, const std::vector<std::string>&);
template std::vector<ScanInput<float>> hard_scans(std::size_t, std::size_t);
template std::vector<ScanInput<double>> hard_scans(std::size_t, std::size_t);
template std::vector<float> reference_segments(const std::vector<int>&, const std::vector<float>&);
template std::vector<double> reference_segments(const std::vector<int>&,
                                                const std::vector<double>&);

}  // namespace Testing
