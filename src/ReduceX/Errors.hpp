#pragma once

#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>

namespace ReduceX::Impl {

/// Every message has this form. `where` names the public function, and the label if there is one.
/// The cause is texts and whole numbers.
template <class Error = std::invalid_argument, class... Parts>
[[noreturn]] void refuse(std::string_view where, const Parts&... cause) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  ((text << where << ": ") << ... << cause);
  throw Error(text.str());
}

inline constexpr const char* reduce_name = "ReduceX::parallel_reduce";

/// The public call that is being served. Its name is put together only for a message.
struct Caller {
  const char* function;
  std::string_view label = {};

  std::string name() const {
    return label.empty() ? function : function + (" \"" + std::string(label) + '"');
  }
};

}  // namespace ReduceX::Impl
