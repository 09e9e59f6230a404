#include <ReduceX/tuning/Request.hpp>

namespace ReduceX::Impl {

std::string Request::prefix() const {
  std::string text = kind == Kind::loop ? "ReduceX: parallel_for" : "ReduceX::parallel_reduce";
  if (!label.empty()) text += " \"" + std::string(label) + "\"";
  return text + ": ";
}

}  // namespace ReduceX::Impl
