#include <ReduceX/Errors.hpp>
#include <ReduceX/linalg/sums/Arguments.hpp>

namespace ReduceX::Impl {

namespace {

void check_line(const char* function, const char* name, const Vectors& line) {
  if (line.rows != 0 && line.data == nullptr)
    refuse(function, std::string("the View of the ") + name + " is not allocated");
  if (line.rows > 1 && line.row_stride == 0)
    refuse(function, std::string("the View of the ") + name + " has a stride of 0");
}

/// The stride of a single element means nothing, and may be 0.
bool meet(Vectors a, Vectors b) {
  for (Vectors* line : {&a, &b}) line->row_stride = line->rows > 1 ? line->row_stride : 1;
  return overlap(a, b);
}

}  // namespace

void check_prefix_views(const char* function, const Vectors& in, const Vectors& out) {
  if (in.rows != out.rows) {
    refuse(function, "the lengths differ: the input has " + std::to_string(in.rows) +
                         " elements, and the output " + std::to_string(out.rows));
  }
  check_line(function, "input", in);
  check_line(function, "output", out);
  const bool same = in.data == out.data && (in.row_stride == out.row_stride || in.rows == 1);
  if (!same && meet(in, out))
    refuse(function, "the input and the output partly overlap; they must be the same or apart");
}

void check_segment_views(const char* function, const Vectors& offsets, const Vectors& terms,
                         const Vectors& sums) {
  if (offsets.rows != sums.rows + 1 && offsets.rows + sums.rows != 0) {
    refuse(function, "the lengths do not match: " + std::to_string(sums.rows) + " sums need " +
                         std::to_string(sums.rows + 1) + " offsets, and there are " +
                         std::to_string(offsets.rows));
  }
  check_line(function, "offsets", offsets);
  check_line(function, "terms", terms);
  check_line(function, "sums", sums);
  if (meet(sums, terms)) refuse(function, "the sums overlap the terms");
  if (meet(sums, offsets)) refuse(function, "the sums overlap the offsets");
}

}  // namespace ReduceX::Impl
