#pragma once

// Every cast into a class of Kokkos's. Several results reach us as one CombinedReducer, with the
// functor inside a wrapper, and both keep their members private.

#include <Kokkos_Core.hpp>
#include <ReduceX/kokkos/Compatibility.hpp>

namespace ReduceX::Impl {

/// The private member of a class that holds nothing else. Equal sizes leave it no other place.
template <class Member, class Holder>
KOKKOS_FORCEINLINE_FUNCTION const Member& only_member(const Holder& holder) {
  static_assert(sizeof(Holder) == sizeof(Member),
                REDUCEX_IMPL_UNKNOWN_KOKKOS("combines several results"));
  return *reinterpret_cast<const Member*>(&holder);
}

template <std::size_t I, class Reducer, class Combined>
KOKKOS_FORCEINLINE_FUNCTION const Reducer& reducer_in(const Combined& combined) {
  using Storage = Kokkos::Impl::CombinedReducerStorageImpl<I, Reducer>;
  static_assert(std::is_base_of_v<Storage, Combined>);
  // Only this kind of cast reaches a private base.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wold-style-cast"
  return Impl::only_member<Reducer>((const Storage&)combined);  // NOLINT(*-casting,*-cast)
#pragma GCC diagnostic pop
}

}  // namespace ReduceX::Impl
