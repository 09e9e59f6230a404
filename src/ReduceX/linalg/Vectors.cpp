#include <ReduceX/Errors.hpp>
#include <ReduceX/linalg/Vectors.hpp>
#include <map>

namespace ReduceX::Impl {

namespace {

/// For each stride in bytes, from the longest down, how many steps of it may be taken.
using Steps = std::map<std::int64_t, std::int64_t, std::greater<>>;

/// Whether some of the steps from `next` on, which all add up to `span`, go from `least` to `most`.
bool can_reach(Steps::const_iterator next, std::int64_t span, std::int64_t least,
               std::int64_t most) {
  if (most < 0 || least > span) return false;
  if (span == 0) return true;
  const auto [stride, count] = *next++;
  span -= stride * count;
  for (auto k = std::max<std::int64_t>(0, (least - span) / stride);
       k <= count && k * stride <= most; ++k) {
    if (can_reach(next, span, least - k * stride, most - k * stride)) return true;
  }
  return false;
}

void check_line(const char* function, const char* name, const Vectors& line) {
  if (line.rows != 0 && line.data == nullptr)
    refuse(function, "the View of the ", name, " is not allocated");
  if (line.rows > 1 && line.row_stride == 0)
    refuse(function, "the View of the ", name, " has a stride of 0");
}

}  // namespace

bool is_transposed(const char* function, const char* mode, bool is_dense) {
  const std::string text = mode != nullptr ? mode : "";
  const std::size_t letter = std::string_view(is_dense ? "NnTtCc" : "NCTH").find(text[0]);
  if (letter != std::string_view::npos) return letter > 1;
  refuse(function, "the mode is \"", text, "\"; it must begin with N or T, or ",
         is_dense ? "C for T" : "C or H for the same");
}

// Steps forward through `a` and back through `b` must together cover the distance from the first
// element of the one to the last of the other, to within an element.
bool overlap(const Elements& a, const Elements& b) {
  if (a.shape.size() == 0 || b.shape.size() == 0) return false;
  const auto bytes = [](const Elements& of, std::uint64_t count) {
    return static_cast<std::int64_t>(count * of.element_bytes);
  };
  const std::int64_t in_a = bytes(a, a.shape.last()), in_b = bytes(b, b.shape.last()),
                     distance = reinterpret_cast<std::intptr_t>(b.data) + in_b -
                                reinterpret_cast<std::intptr_t>(a.data);
  const std::int64_t least = distance - bytes(a, 1) + 1, most = distance + bytes(b, 1) - 1;
  if (most < 0 || least > in_a + in_b) return false;
  Steps steps;
  for (const Elements& each : {a, b}) {
    for (unsigned d = 0; d < each.shape.rank; ++d)
      steps[bytes(each, each.shape.stride[d])] +=
          static_cast<std::int64_t>(each.shape.extent[d] - 1);
  }
  return can_reach(steps.begin(), in_a + in_b, least, most);
}

void check_arguments(const char* function, const Vectors& result, const Vectors& x,
                     const Vectors& y) {
  const std::size_t results = result.rows;
  if (x.rows != y.rows || (x.columns != y.columns && x.columns != 1 && y.columns != 1))
    refuse(function, "the extents do not match: x is ", x.extents(), " and y is ", y.extents());
  const std::size_t columns = x.columns == 1 ? y.columns : x.columns;
  if (results != columns) {
    refuse(function, "the extents do not match: the input has ", columns,
           " columns, and the result's extent is ", results);
  }
  if (results != 0 && result.data == nullptr) refuse(function, "the result View is not allocated");
  // One result is written after all is read; several are not.
  if (results > 1 && (overlap(result, x) || overlap(result, y)))
    refuse(function, "the result View overlaps the input");
}

void check_prefix_views(const char* function, const Vectors& in, const Vectors& out) {
  if (in.rows != out.rows) {
    refuse(function, "the lengths differ: the input has ", in.rows, " elements, and the output ",
           out.rows);
  }
  check_line(function, "input", in);
  check_line(function, "output", out);
  const bool same = in.data == out.data && (in.row_stride == out.row_stride || in.rows == 1);
  if (!same && overlap(in, out))
    refuse(function, "the input and the output partly overlap; they must be the same or apart");
}

void check_segment_views(const char* function, const Vectors& offsets, const Vectors& terms,
                         const Vectors& sums) {
  if (offsets.rows != sums.rows + 1 && offsets.rows + sums.rows != 0) {
    refuse(function, "the lengths do not match: ", sums.rows, " sums need ", sums.rows + 1,
           " offsets, and there are ", offsets.rows);
  }
  check_line(function, "offsets", offsets);
  check_line(function, "terms", terms);
  check_line(function, "sums", sums);
  if (overlap(sums, terms)) refuse(function, "the sums overlap the terms");
  if (overlap(sums, offsets)) refuse(function, "the sums overlap the offsets");
}

void check_sparse_views(const char* function, const Vectors& row_map, const Vectors& columns,
                        const Vectors& values, const Vectors& y) {
  if ((row_map.rows != y.rows + 1 && row_map.rows + y.rows != 0) || columns.rows != values.rows) {
    refuse(function, "the lengths do not match: y has ", y.rows, " rows and the row map ",
           row_map.rows, " offsets, which must be one more; there are ", columns.rows,
           " columns for ", values.rows, " values");
  }
  for (const auto& [name, line] :
       {std::pair{"row map", row_map}, {"columns", columns}, {"values", values}}) {
    check_line(function, name, line);
    if (line.rows > 1 && line.row_stride != 1)
      refuse(function, "the View of the ", name, " is not contiguous");
    if (overlap(line, y)) refuse(function, "y overlaps the ", name);
  }
}

}  // namespace ReduceX::Impl
