#include "Matrix.hpp"

#include <cholmod.h>
#include <algorithm>
#include <cerrno>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <memory>
#include <set>
#include <sstream>
#include <system_error>

namespace Example {

namespace {

[[noreturn]] void refuse(const std::string& cause) { throw std::runtime_error(cause); }

/// Returns whether the file holds only one triangle.
bool check_banner(std::string banner) {
  std::transform(banner.begin(), banner.end(), banner.begin(),
                 [](unsigned char letter) { return std::tolower(letter); });
  std::string mark, object, format, field, symmetry, more;
  std::istringstream(banner) >> mark >> object >> format >> field >> symmetry >> more;
  if (mark != "%%matrixmarket" || symmetry.empty() || !more.empty()) {
    refuse(
        "it does not begin with a line such as \"%%MatrixMarket matrix coordinate real general\". "
        "It must be uncompressed ASCII or UTF-8, with LF or CRLF line ends");
  }
  for (const auto& [word, allowed] :
       {std::pair(format, format == "coordinate"),
        {field, field == "real" || field == "integer"},
        {symmetry, symmetry == "general" || symmetry == "symmetric"}}) {
    if (!allowed) refuse("it is \"" + word + "\"; needed is a real, symmetric coordinate matrix");
  }
  return symmetry == "symmetric";
}

/// The banner and the lines of numbers. CHOLMOD would read "1,5" as 1, take an index of 0 to mean
/// that all count from there, add up repeated entries, and pass over those beyond the stated
/// number.
std::string checked_text(std::istream& file) {
  std::string text;
  std::getline(file >> std::ws, text);
  if (text.rfind("\xef\xbb\xbf", 0) == 0) text.erase(0, 3);
  const bool one_triangle = check_banner(text);
  std::set<std::pair<long, long>> places;
  long rows = 0, columns = 0, found = -1, number = 1;
  double stated = 0;
  for (std::string line; ++number, std::getline(file, line);) {
    std::istringstream fields(line);
    if ((fields >> std::ws).eof() || fields.peek() == '%') continue;
    const std::string place = "line " + std::to_string(number);
    long i = 0, j = 0;
    double value = 0;
    std::string rest;
    if (!(fields >> i >> j) || std::isspace(fields.peek()) == 0 || !(fields >> value) ||
        fields >> rest) {
      refuse(place + (file.eof() ? " is cut short, or" : "") +
             " is not two whole numbers and a finite one such as 1.5e3: " + line.substr(0, 60));
    }
    if (++found == 0) {
      std::tie(rows, columns, stated) = std::tie(i, j, value);
    } else if (i < 1 || i > rows || j < 1 || j > columns) {
      refuse(place + " has an entry outside the matrix, whose indices count from 1");
    } else if (!places.insert(one_triangle && i < j ? std::pair(j, i) : std::pair(i, j)).second) {
      refuse(place + " repeats an entry" +
             (one_triangle ? ", or its mirror image in a symmetric file" : ""));
    } else if (file.eof()) {
      std::cerr << "cg: " << place << " has no line end, so its value may be cut short\n";
    }
    text += "\n" + line;
  }
  if (found < 0) refuse("it is cut short: the line with the matrix's size is missing");
  if (rows < 1) refuse("the matrix has no rows");
  if (rows != columns)
    refuse("the matrix is " + std::to_string(rows) + " x " + std::to_string(columns) +
           ", not square");
  if (static_cast<double>(found) != stated) {
    refuse(std::string(static_cast<double>(found) < stated ? "it is cut short: " : "") + "it has " +
           std::to_string(found) + " entries, and states " + std::to_string(std::lround(stated)));
  }
  if (found < rows)
    refuse("the matrix has fewer entries than rows, so it is not positive definite");
  return text + "\n";
}

class Cholmod {
 public:
  Cholmod() {
    cholmod_start(&common);
    common.print = 0;
  }
  Cholmod(const Cholmod&) = delete;
  Cholmod& operator=(const Cholmod&) = delete;
  ~Cholmod() { cholmod_finish(&common); }

  auto own(cholmod_sparse* matrix) {
    if (matrix == nullptr)
      refuse("CHOLMOD cannot read it: status " + std::to_string(common.status));
    return std::shared_ptr<cholmod_sparse>(
        matrix, [this](cholmod_sparse* each) { cholmod_free_sparse(&each, &common); });
  }

  cholmod_common common{};
};

Matrix copy_of(const cholmod_sparse& from) {
  const auto* const offsets = static_cast<const int*>(from.p);
  const auto* const indices = static_cast<const int*>(from.i);
  const auto* const values = static_cast<const double*>(from.x);
  return {{offsets, offsets + from.ncol + 1},
          {indices, indices + offsets[from.ncol]},
          {values, values + offsets[from.ncol]}};
}

Matrix parse(std::string text) {
  const std::shared_ptr<FILE> file(fmemopen(text.data(), text.size(), "r"), std::fclose);
  Cholmod cholmod;
  cholmod_common* const common = &cholmod.common;
  const auto stored = cholmod.own(cholmod_read_sparse(file.get(), common));
  const auto whole = cholmod.own(cholmod_copy(stored.get(), /*stype=*/0, /*mode=*/1, common));
  const auto by_rows = cholmod.own(cholmod_transpose(whole.get(), /*values=*/1, common));
  double plus[] = {1, 0};
  double minus[] = {-1, 0};
  const Matrix skew =
      copy_of(*cholmod.own(cholmod_add(whole.get(), by_rows.get(), plus, minus, 1, 1, common)));
  if (std::any_of(skew.values.begin(), skew.values.end(), [](double each) { return each != 0; }))
    refuse("the matrix is not symmetric, which conjugate gradients need");
  return copy_of(*by_rows);
}

}  // namespace

Matrix read_matrix(const std::string& path) {
  try {
    std::ifstream file(path);
    if (!file) refuse("it cannot be opened: " + std::generic_category().message(errno));
    if (std::filesystem::is_directory(path)) refuse("it is a folder");
    return parse(checked_text(file));
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(path + ": " + error.what());
  }
}

}  // namespace Example
