#include <ReduceX/tuning/Request.hpp>
#include <string>

namespace ReduceX::Impl {

std::string Request::prefix() const {
  std::string text = kind == Kind::loop ? "ReduceX: parallel_for" : "ReduceX::parallel_reduce";
  if (!label.empty()) text += " \"" + std::string(label) + "\"";
  return text + ": ";
}

Hints resolve_hints(const Request& request) {
  Hints hints = request.defaults.get(request.kind, request.length);
  hints.set(request.hints);
  return hints;
}

// All other hints were checked when they were set.
void check_unused_hints(const Request& request, int concurrency) {
  if (!request.hints.occupancy) return;
  const int block_size = request.hints.block_size.value_or(1);
  request.hints.occupancy->impl_rule().grid(
      {concurrency, 1, block_size, block_size, request.length});
}

}  // namespace ReduceX::Impl
