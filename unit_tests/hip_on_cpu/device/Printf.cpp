// A kernel's printf, which Kokkos::abort uses too. Its arguments arrive a few at a time.

#include <bit>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <vector>

#include "Settings.hpp"

namespace {

using Word = std::uint64_t;

struct Message {
  std::FILE* file;
  std::vector<Word> arguments;  ///< The first is the format.
};

void print(const Message& message) {
  std::size_t used = 0;
  const auto next = [&] { return message.arguments.at(used++); };
  for (const auto* at = std::bit_cast<const char*>(next()); *at;) {
    const std::string piece(at, *at == '%' ? std::strcspn(at + 1, "%csdiouxXpaAeEfFgG*") + 2 : 1);
    const char kind = piece.back();
    if (piece.size() == 1 || kind == '%') {
      std::fputc(kind, message.file);
    } else if (kind == '*' || kind == 0) {
      HipOnCpu::report(std::string("not implemented: the format ") + at);
    } else if (std::strchr("aAeEfFgG", kind)) {
      std::fprintf(message.file, piece.c_str(), std::bit_cast<double>(next()));
    } else {
      std::fprintf(message.file, piece.c_str(), next());
    }
    at += piece.size();
  }
  std::fflush(message.file);
}

Message* append(Message* message, const Word* words, unsigned count, bool last) {
  message->arguments.insert(message->arguments.end(), words, words + count);
  if (!last) return message;
  print(*message);
  delete message;
  return nullptr;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): the names are ROCm's.
extern "C" {

Message* __ockl_printf_begin(Word /*version*/) { return new Message{stdout, {}}; }
Message* __ockl_fprintf_stderr_begin() { return new Message{stderr, {}}; }

Message* __ockl_printf_append_string_n(Message* message, const char* text, Word /*length*/,
                                       unsigned last) {
  const auto word = std::bit_cast<Word>(text);
  return append(message, &word, 1, last);
}
Message* __ockl_printf_append_args(Message* message, unsigned count, Word a, Word b, Word c, Word d,
                                   Word e, Word f, Word g, unsigned last) {
  const Word words[] = {a, b, c, d, e, f, g};
  return append(message, words, count, last);
}

[[gnu::alias("__ockl_printf_append_string_n")]]
decltype(__ockl_printf_append_string_n) __ockl_fprintf_append_string_n;
[[gnu::alias("__ockl_printf_append_args")]]
decltype(__ockl_printf_append_args) __ockl_fprintf_append_args;

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier)
