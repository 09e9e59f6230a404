#include <zlib.h>
#include <ReduceX/Errors.hpp>
#include <ReduceX/reducer/Checkpoint.hpp>
#include <algorithm>

namespace ReduceX::Impl {

namespace {

using Bytes = std::vector<std::byte>;

constexpr std::uint32_t magic = 0x41584452;  // "RDXA"
constexpr std::uint32_t format_version = 1;
constexpr int checksum_bytes = 4;

enum State : std::uint32_t { zero, positive, negative, nan, plus_infinite, minus_infinite };

[[noreturn]] void refuse(const std::string& cause) {
  Impl::refuse("ReduceX::load_accumulator", cause);
}

void put(Bytes& bytes, std::uint64_t number, int width) {
  for (int i = 0; i < width; ++i) bytes.push_back(static_cast<std::byte>(number >> 8 * i));
}

struct Reader {
  const std::byte* next;
  const std::byte* end;

  std::uint32_t take(int width) {
    if (end - next < width) refuse("the input is cut short");
    std::uint32_t number = 0;
    for (int i = 0; i < width; ++i) number |= std::to_integer<std::uint32_t>(*next++) << 8 * i;
    return number;
  }
};

std::uint32_t checksum_of(const std::byte* first, const std::byte* end) {
  return static_cast<std::uint32_t>(
      crc32_z(0, reinterpret_cast<const Bytef*>(first), static_cast<std::size_t>(end - first)));
}

template <class Fixed>
constexpr std::uint32_t degree = Fixed::of_products ? 2 : 1;

std::string describe(std::uint32_t scalar_bytes, std::uint32_t factors, std::uint32_t count) {
  return std::string(factors == 2 ? "a ProductAccumulator of " : "a Superaccumulator of ") +
         std::to_string(count) + (scalar_bytes == sizeof(float) ? " float" : " double") +
         (count == 1 ? "" : "s");
}

template <class Fixed>
void encode(Bytes& bytes, const Settled<Fixed>& sum) {
  using Format = typename Fixed::Format;
  if (sum.special() != 0) {
    const State infinite = Format::negative(sum.special()) ? minus_infinite : plus_infinite;
    return put(bytes, Format::is_nan(sum.special()) ? nan : infinite, 1);
  }
  if (sum.width() == 0) return put(bytes, zero, 1);
  const int length = (sum.width() - sum.lowest_bit() + 7) / 8;
  put(bytes, sum.negative() ? negative : positive, 1);
  put(bytes, static_cast<std::uint16_t>(sum.lowest_bit() + Fixed::unit_exponent), 2);
  put(bytes, static_cast<std::uint16_t>(length), 2);
  for (int i = 0; i < length; ++i) put(bytes, sum.bits_from(sum.lowest_bit() + 8 * i), 1);
}

template <class Fixed>
void decode(Reader& reader, FixedPoint<Fixed>& sum) {
  const std::uint32_t state = reader.take(1);
  if (state == nan) sum.add_special(not_a_number);
  if (state == plus_infinite) sum.add_special(plus_infinity);
  if (state == minus_infinite) sum.add_special(minus_infinity);
  if (state != positive && state != negative) return;
  const int position = static_cast<std::int16_t>(reader.take(2)) - Fixed::unit_exponent;
  if (position < int{degree<Fixed>}) refuse("the input is damaged: a sum is finer than any term");
  for (std::uint32_t i = 0, length = reader.take(2); i < length; ++i)
    sum.add(Piece{state == negative, reader.take(1), static_cast<unsigned>(position) + 8 * i});
}

}  // namespace

template <class Fixed>
Bytes encode_sums(const ThreadSum<Fixed>* sums, int count) {
  Bytes bytes;
  put(bytes, magic, 4);
  put(bytes, format_version, 2);
  put(bytes, sizeof(typename Fixed::Scalar), 1);
  put(bytes, degree<Fixed>, 1);
  put(bytes, static_cast<std::uint16_t>(count), 2);
  for (int c = 0; c < count; ++c) encode(bytes, Settled<Fixed>(sums[c].words()));
  put(bytes, checksum_of(bytes.data(), bytes.data() + bytes.size()), checksum_bytes);
  return bytes;
}

template <class Fixed>
void decode_sums(const std::byte* bytes, std::size_t size, ThreadSum<Fixed>* sums, int count) {
  if (bytes == nullptr || size == 0) refuse("the input is empty");
  Reader reader{bytes, bytes + size};
  if (reader.take(4) != magic) refuse("the input is not a saved accumulator");
  if (const std::uint32_t version = reader.take(2); version > format_version) {
    refuse("the input has format version " + std::to_string(version) + ", and this ReduceX reads " +
           "up to " + std::to_string(format_version) + "; use a newer one");
  }
  const std::byte* const checksum = reader.end - checksum_bytes;
  if (Reader{checksum, reader.end}.take(checksum_bytes) != checksum_of(bytes, checksum))
    refuse("the input is damaged, cut short or too long: its checksum does not match");

  const std::uint32_t scalar_bytes = reader.take(1);
  const std::uint32_t factors = reader.take(1);
  const std::string saved = describe(scalar_bytes, factors, reader.take(2));
  const std::string wanted =
      describe(sizeof(typename Fixed::Scalar), degree<Fixed>, static_cast<std::uint32_t>(count));
  if (saved != wanted) refuse("the input holds " + saved + ", not " + wanted);

  for (int c = 0; c < count; ++c) decode(reader, sums[c].widened());
  // A value has one form, so this refuses every other, and any value that did not fit.
  const Bytes again = encode_sums(sums, count);
  if (!std::equal(again.begin(), again.end(), bytes, bytes + size))
    refuse("the input is damaged: no accumulator is saved as these bytes");
}

REDUCEX_IMPL_FOR_FORMATS(REDUCEX_IMPL_INSTANTIATE, encode_sums);
REDUCEX_IMPL_FOR_FORMATS(REDUCEX_IMPL_INSTANTIATE, decode_sums);

}  // namespace ReduceX::Impl
