#pragma once

// One thread's exact sum, by the rule that every kernel follows: add in a few doubles or not at
// all, keep what is left in a list, prove the rounding from an estimate, and use integers in doubt.

#include <ReduceX/number/DeviceForm.hpp>
#include <ReduceX/number/HostForm.hpp>
#include <cstring>

namespace ReduceX::Impl {

#if REDUCEX_IMPL_DEVICE_PASS || defined(__SYCL_DEVICE_ONLY__)
using OwnForm = DeviceForm;
#else
using OwnForm = HostForm;
#endif
inline constexpr bool in_device_code = std::is_same_v<OwnForm, DeviceForm>;

/// The memory of a ThreadSum: a list of terms until that overflows, and from then on words.
/// The list has the words' room, or that of `Wanted` terms if that is more.
template <class Fixed, unsigned Wanted = 0>
union TermStore {
  using Term = typename Fixed::Term;
  static constexpr unsigned room = sizeof(FixedPoint<Fixed>), fitting = room / sizeof(Term);
  static constexpr unsigned capacity = (Wanted > fitting ? Wanted : fitting) / 8 * 8;

  Term term[capacity];
  FixedPoint<Fixed> words;

  REDUCEX_IMPL_FORCEINLINE TermStore() {}  // NOLINT(*-member-init,*-use-equals-default)
};

/// Packed, which changes no offset, but without it nvcc keeps only the first double in a register.
struct __attribute__((packed, aligned(8))) SumHead {
  FewDoubles<3> doubles;
  unsigned count;  ///< Of the listed terms
  /// Only a hint, with which a compiler drops the test for a front from all other sums.
  unsigned has_front;
};

/// The sum of three doubles and a TermStore. The host and a GPU each add in their own way, and read
/// all of it. All-zero bytes are a valid zero.
///
/// An accumulator has one for each component. A GPU keeps an object in memory if it has an array
/// with a run-time index, so a loop of the library's gives a pointer as `Store`.
template <class FixedType, class Store = TermStore<FixedType>>
class ThreadSum {
  using Terms = std::remove_pointer_t<Store>;

 public:
  using Fixed = FixedType;
  using Term = typename Fixed::Term;

  // In a GPU's local memory, zeroing the store costs more than a short sum. Elsewhere it is zeroed,
  // and the padding too, so that equal programs leave equal bytes.
  REDUCEX_IMPL_FORCEINLINE ThreadSum() {  // NOLINT(*-member-init)
#ifdef __CUDA_ARCH__
    if (!__isGlobal(this)) return;
#endif
#ifndef __HIP_DEVICE_COMPILE__
    // In short runs, for which GCC does not choose an instruction that is slow to start.
    constexpr std::size_t run = 64, whole = sizeof *this / run * run;
    auto* const bytes = reinterpret_cast<unsigned char*>(this);
    for (std::size_t i = 0; i != whole; i += run) std::memset(bytes + i, 0, run);
    std::memset(bytes + whole, 0, sizeof *this - whole);
#endif
  }
  REDUCEX_IMPL_FORCEINLINE explicit ThreadSum(Terms* store) : m_store(store) {}

  REDUCEX_IMPL_FORCEINLINE void clear() { m_head.doubles = {}, m_head.count = 0; }

  REDUCEX_IMPL_FORCEINLINE void add_term(Term term) {
    if constexpr (!in_device_code || std::is_pointer_v<Store>) {
      OwnForm::add(*this, term);
    } else {
      // nvcc keeps a member in registers through a loop only if it is the object's first, is read
      // and written whole, and no call gets the object's address.
      auto copy = in_place();
      if (copy.m_head.has_front != 0 && copy.m_head.count == 1 && is_blank(store().term[0]))
        return void(store().term[0] = term);
      OwnForm::add(copy, term);
      m_head = copy.m_head;
    }
  }

  /// `other` may be this sum.
  template <class OtherStore>
  REDUCEX_IMPL_FORCEINLINE void add(const ThreadSum<Fixed, OtherStore>& other) {
    if (other.is_wide() || static_cast<const void*>(&other) == this) widened();
    FewDoubles<3> more = other.doubles();
    if (other.is_wide()) store().words.add(other.store().words);
    REDUCEX_IMPL_NO_UNROLL
    for (unsigned k = 0, count = other.listed(); k < count; ++k) add_term(other.store().term[k]);
    REDUCEX_IMPL_NO_UNROLL
    while (!more.is_zero()) OwnForm::add_double(*this, Impl::shift_out(more.level));
  }
  REDUCEX_IMPL_FORCEINLINE void add(const FixedPoint<Fixed>& more) { widened().add(more); }

  template <class Row>
  REDUCEX_IMPL_FORCEINLINE void assign(const DigitTotals<Fixed, Row>& sum) {
    clear(), widened().add_digits(sum.row);
  }
  // The other assigns only store, so the threads of a team may all store one sum in one place.
  REDUCEX_IMPL_FORCEINLINE void assign(const FewDoubles<3>& sum) {
    m_head.doubles = sum, m_head.count = 0;
  }
  REDUCEX_IMPL_FORCEINLINE void assign(const FixedPoint<Fixed>& sum) {
    store().words.assign(sum);
    m_head.doubles = {}, m_head.count = wide;
  }
  template <class OtherStore>
  REDUCEX_IMPL_FUNCTION void assign(const ThreadSum<Fixed, OtherStore>& other) {
    if (other.listed() > Terms::capacity) return assign(other.words());
    if (other.is_wide()) store().words.assign(other.store().words);
    REDUCEX_IMPL_NO_UNROLL
    for (unsigned k = 0; k < other.listed(); ++k) store().term[k] = other.store().term[k];
    m_head.doubles = other.doubles();
    m_head.count = other.is_wide() ? wide : other.listed();
  }

  /// The nearest value, ties to even.
  REDUCEX_IMPL_FORCEINLINE typename Fixed::Scalar round() const { return OwnForm::round(*this); }

  /// As `FixedPoint::add_to`.
  REDUCEX_IMPL_ANY_VISITOR
  template <class Sum>
  REDUCEX_IMPL_FORCEINLINE void add_to(Sum&& sum) const {
    const auto add = [&](Piece piece) REDUCEX_IMPL_INLINED { sum.add(piece); };
    double slices[max_slices];
    int count = -1;  // A GPU has condensed the terms already, in its doubles.
    if constexpr (!in_device_code)
      count = HostForm::condense<Fixed>(store().term, listed(), slices);
    for (int k = 0; k < count; ++k) add(piece_of<Fixed>(bit_cast<std::uint64_t>(slices[k])));
    sum.add_specials((count < 0 ? addends() : addends().without_terms()).for_each_piece(add));
    if (is_wide()) store().words.add_to(sum);
  }

  /// All of the sum. It points into `copy`, a temporary of the caller's, so pass it on at once: in
  /// a variable it would dangle.
  REDUCEX_IMPL_FORCEINLINE auto addends(FewDoubles<3>&& copy = {}) const {
    copy = doubles();
    const unsigned levels = !copy.level[2].is_zero() ? 3 : !copy.level[1].is_zero() ? 2 : 1;
    const auto read = [this](unsigned k) REDUCEX_IMPL_INLINED { return store().term[k]; };
    return Addends<Fixed, decltype(read)>{listed(), read, levels, copy.level,
                                          is_wide() ? &store().words : nullptr};
  }

  /// A copy of the whole sum.
  REDUCEX_IMPL_FUNCTION FixedPoint<Fixed> words() const {
    FixedPoint<Fixed> all;
    add_to(all);
    return all;
  }
  /// A small copy, which shares this sum's store.
  REDUCEX_IMPL_FORCEINLINE auto in_place() {
    ThreadSum<Fixed, Terms*> copy(&store());
    copy.m_head = m_head;
    return copy;
  }
  /// The sum's own words, to add to. The list moves there first.
  REDUCEX_IMPL_FORCEINLINE FixedPoint<Fixed>& widened() {
    if (!is_wide()) m_head.count = add_to_words(store(), m_head.count, {});
    return store().words;
  }

  // An engine calls `open_front` before a functor, and `take_front` after it. A first term then
  // only passes through, so a functor that adds one compiles to what it would for a plain `T&`.
  // On a GPU the front is a list of one zero, which the next term replaces.
  REDUCEX_IMPL_FORCEINLINE void open_front() {
    m_head = SumHead{{}, in_device_code ? 1 : 0, 1};
    if constexpr (in_device_code) store().term[0] = {};
  }
  REDUCEX_IMPL_FORCEINLINE Term take_front() {
    SumHead head = m_head;
    if (head.count != 1) return {};
    head.count = 0, m_head = head;
    return store().term[0];
  }
  REDUCEX_IMPL_FORCEINLINE bool is_empty() const {
    const SumHead head = m_head;
    return head.count == 0 && head.doubles.is_zero();
  }

  // The rest is for the two forms.
  REDUCEX_IMPL_FORCEINLINE bool is_wide() const { return m_head.count == wide; }
  REDUCEX_IMPL_FORCEINLINE bool has_kept() const { return m_head.count != 0; }
  REDUCEX_IMPL_FORCEINLINE bool has_doubles() const { return !doubles().is_zero(); }
  REDUCEX_IMPL_FORCEINLINE unsigned listed() const { return m_head.count % wide; }
  REDUCEX_IMPL_FORCEINLINE const Terms& store() const { return place(m_store); }
  REDUCEX_IMPL_FORCEINLINE Terms& store() { return place(m_store); }
  REDUCEX_IMPL_FORCEINLINE FewDoubles<3> doubles() const { return m_head.doubles; }
  REDUCEX_IMPL_FORCEINLINE void set_doubles(const FewDoubles<3>& sum) { m_head.doubles = sum; }

  /// The list must have room.
  REDUCEX_IMPL_FORCEINLINE void list(Term term) { store().term[m_head.count++] = term; }
  REDUCEX_IMPL_FORCEINLINE void keep(Term term) {
    if (REDUCEX_IMPL_UNLIKELY(m_head.count >= Terms::capacity)) {
      if constexpr (in_device_code) {
        return void(m_head.count = add_to_words(store(), m_head.count, term));
      } else {
        if (!is_wide()) m_head.count = make_room(store(), m_head.count);
        if (is_wide()) return store().words.add_term(term);
      }
    }
    list(term);
  }
  /// Takes a whole number of the format's units. In a sum of single doubles it may be special.
  REDUCEX_IMPL_FORCEINLINE void keep_double(std::uint64_t bits) {
    if (Binary64::is_zero(bits)) return;
    if constexpr (lists_doubles) {
      keep(Fixed::term_of(bits));
    } else {
      widened().add(piece_of<Fixed>(bits));
    }
  }

 private:
  template <class, class>
  friend class ThreadSum;

  static constexpr unsigned wide = 1 << 14;  ///< The count of a store that has words.
  static constexpr bool lists_doubles = std::is_same_v<typename Fixed::Scalar, double>;

  REDUCEX_IMPL_FORCEINLINE static Terms& place(Terms* store) { return *store; }
  REDUCEX_IMPL_FORCEINLINE static Terms& place(const Terms& store) {
    return const_cast<Terms&>(store);
  }

  REDUCEX_IMPL_FORCEINLINE static bool is_blank(Term term) {
    if constexpr (Fixed::of_products)
      return (term.a | term.b) == 0;
    else
      return term == 0;
  }

  // These two take the head's count, and return the new one.

  /// Any list follows the term there, by the same code, which keeps a user's loop short.
  REDUCEX_IMPL_FORCEINLINE static unsigned add_to_words(Terms& store, unsigned count, Term term) {
    Term waiting[Terms::capacity];
    unsigned left = count % wide;
    REDUCEX_IMPL_NO_UNROLL
    for (unsigned k = 0; k < left; ++k) waiting[k] = store.term[k];
    if (count != wide) store.words.clear();
    REDUCEX_IMPL_NO_UNROLL
    while (store.words.add_term(term), left != 0) term = waiting[--left];
    return wide;
  }

  /// Condenses a host's full list, or else turns it into words.
  REDUCEX_IMPL_ANY_VISITOR
  REDUCEX_IMPL_OUT_OF_LINE static unsigned make_room(Terms& store, unsigned count) {
    double slices[max_slices];
    const int few = HostForm::condense<Fixed>(store.term, count, slices);
    if constexpr (lists_doubles) {
      for (int k = 0; k < few; ++k)
        store.term[k] = Fixed::term_of(bit_cast<std::uint64_t>(slices[k]));
      if (few >= 0) return static_cast<unsigned>(few);
    }
    add_to_words(store, few < 0 ? count : 0, {});
    for (int k = 0; k < few; ++k)
      store.words.add(piece_of<Fixed>(bit_cast<std::uint64_t>(slices[k])));
    return wide;
  }

  SumHead m_head = {};
  Store m_store;
};

}  // namespace ReduceX::Impl
