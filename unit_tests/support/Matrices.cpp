#include "Matrices.hpp"

#include <algorithm>
#include <fstream>
#include <random>

namespace Testing {

namespace {

template <class T>
using Rows = std::vector<std::vector<std::pair<int, T>>>;

template <class T>
System<T> compress(const Rows<T>& rows, std::vector<T> x) {
  System<T> system;
  system.x = std::move(x);
  for (const auto& row : rows) {
    for (const auto& [column, value] : row) {
      system.columns.push_back(column);
      system.values.push_back(value);
    }
    system.offsets.push_back(system.values.size());
  }
  return system;
}

}  // namespace

template <class T>
std::vector<T> System<T>::product() const {
  std::vector<T> y;
  for (std::size_t i = 0; i < rows(); ++i) {
    std::vector<T> factors;
    for (auto k = offsets[i]; k < offsets[i + 1]; ++k)
      factors.insert(factors.end(), {values[k], x[static_cast<std::size_t>(columns[k])]});
    y.push_back(reference_dot(factors));
  }
  return y;
}

template <class T>
System<T> System<T>::transposed(unsigned seed) const {
  Rows<T> each(x.size());
  for (std::size_t i = 0; i < rows(); ++i) {
    for (auto k = offsets[i]; k < offsets[i + 1]; ++k)
      each[static_cast<std::size_t>(columns[k])].emplace_back(i, values[k]);
  }
  std::mt19937 random(seed);
  for (auto& row : each) std::shuffle(row.begin(), row.end(), random);
  auto vector = x;
  vector.resize(rows(), 3);
  return compress(each, vector);
}

template <class T>
System<T> system_of(const std::vector<Input<T>>& inputs) {
  Rows<T> rows;
  std::vector<T> x;
  for (const Input<T>& input : inputs) {
    rows.emplace_back();
    for (std::size_t i = 0; i < input.terms.size(); i += 2) {
      rows.back().emplace_back(x.size(), input.terms[i]);
      x.push_back(input.terms[i + 1]);
    }
  }
  return compress(rows, x);
}

template <class T>
System<T> ragged_system(int rows, int longest) {
  std::mt19937 random(3);
  const unsigned width = static_cast<unsigned>(rows) + 7;
  Rows<T> each(static_cast<std::size_t>(rows));
  for (std::size_t i = 0; i < each.size(); ++i) {
    const auto length = i == 5 || i == 6 ? static_cast<unsigned>(longest) : random() % 12;
    for (unsigned k = 0; k < length; ++k) {
      const T whole = static_cast<T>(random() % 7) - 3;
      each[i].emplace_back(random() % width, i % 2 == 0 ? whole : whole / 3);
    }
  }
  return compress(each, random_terms<T>(width, -1, 1, 4));
}

std::optional<System<double>> public_system(const std::string& name) {
  std::ifstream file(public_file("matrices/" + name));
  std::string banner;
  if (!std::getline(file, banner)) return std::nullopt;
  for (std::string comment; file.peek() == '%';) std::getline(file, comment);
  std::size_t rows = 0, columns = 0, entries = 0;
  file >> rows >> columns >> entries;
  Rows<double> each(rows);
  std::size_t i = 0, j = 0;
  for (double value = 0; file >> i >> j >> value; --entries) {
    each.at(i - 1).emplace_back(j - 1, value);
    if (i != j && banner.find(" symmetric") != std::string::npos)
      each.at(j - 1).emplace_back(i - 1, value);
  }
  EXPECT_EQ(entries, 0U) << name;
  return compress(each, random_terms<double>(columns, -4, 4, 5));
}

template struct System<float>;
template struct System<double>;
template System<float> system_of(const std::vector<Input<float>>&);
template System<double> system_of(const std::vector<Input<double>>&);
template System<float> ragged_system(int, int);
template System<double> ragged_system(int, int);

}  // namespace Testing
