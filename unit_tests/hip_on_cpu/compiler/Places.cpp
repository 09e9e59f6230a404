// Each lane runs as a fiber. A wave's lanes meet at numbered places, and those at the lowest number
// go first. The numbers follow the order in which a wave would run the code, so lanes that have
// diverged join again where they would on the hardware.

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "Passes.hpp"

namespace Retarget {

namespace {

class Places {
 public:
  Places(Function& f, unsigned& last_place)
      : m_place(last_place), m_tree(f), m_loops(m_tree), m_order(&f) {}

  /// Takes a loop's blocks together, or the function's. Returns whether lanes meet in them.
  bool visit_loop(Loop* loop) {
    bool meets = false;
    for (BasicBlock* block : m_order) {
      Loop* inner = m_loops.getLoopFor(block);
      if (inner == loop) {
        for (Instruction& i : make_early_inc_range(*block)) meets |= visit(i);
      } else if (inner && inner->getHeader() == block && inner->getParentLoop() == loop) {
        meets |= visit_loop(inner);
      }
    }
    // Numbered after the body, so that no lane starts a round before all have ended the last.
    if (loop && meets) add("hipcpu_meet", *loop->getHeader()->getFirstInsertionPt());
    return meets;
  }

 private:
  enum Access : unsigned { reads = 1, writes = 2, atomic = 4 };

  static unsigned lds_access(Instruction& i) {
    const auto to = [](Value* address, unsigned kind) { return may_be_lds(address) ? kind : 0; };
    if (auto* a = dyn_cast<LoadInst>(&i)) return to(a->getPointerOperand(), reads);
    if (auto* a = dyn_cast<StoreInst>(&i)) return to(a->getPointerOperand(), writes);
    if (isa<AtomicRMWInst, AtomicCmpXchgInst>(i)) return to(i.getOperand(0), atomic);
    if (auto* a = dyn_cast<MemTransferInst>(&i))
      return to(a->getRawDest(), writes) | to(a->getRawSource(), reads);
    if (auto* a = dyn_cast<MemSetInst>(&i)) return to(a->getRawDest(), writes);
    return 0;
  }

  void add(const char* name, Instruction& before) {
    IRBuilder<> b(&before);
    call_device(b, name, b.getVoidTy(), b.getInt32(++m_place));
  }

  void meet_before(Instruction& i) {
    add("hipcpu_meet", i);
    m_meetings.emplace_back(i.getParent(), m_place);
  }

  bool visit(Instruction& i) {
    if (i.isAtomic()) setAtomicSyncScopeID(&i, SyncScope::System);
    if (isa<FenceInst>(i)) return visit_fence(i);
    if (crosses_lanes(i) || callee_name(&i).starts_with("llvm.amdgcn."))
      return visit_intrinsic(cast<CallInst>(i));
    return visit_access(i);
  }

  /// A barrier's own fences can go: one host thread runs a whole kernel.
  bool visit_fence(Instruction& fence) {
    if (callee_name(fence.getNextNode()) == "llvm.amdgcn.s.barrier" ||
        callee_name(fence.getPrevNode()) == "hipcpu_amdgcn_s_barrier") {
      fence.eraseFromParent();
      return false;
    }
    meet_before(fence);
    return true;
  }

  /// `llvm.amdgcn.a.b` becomes `hipcpu_amdgcn_a_b`. If lanes meet there, its place comes first.
  bool visit_intrinsic(CallInst& call) {
    StringRef original = callee_name(&call).ltrim('_');
    original.consume_front("llvm.");
    std::string name = "hipcpu_" + original.str();
    std::ranges::replace(name, '.', '_');
    IRBuilder<> b(&call);
    SmallVector<Value*> arguments;
    const bool meets = crosses_lanes(call);
    if (meets) {
      arguments.push_back(b.getInt32(++m_place));
      m_meetings.emplace_back(call.getParent(), m_place);
    }
    for (Value* v : call.args())
      arguments.push_back(v->getType()->isIntegerTy(1) ? b.CreateZExt(v, b.getInt32Ty()) : v);
    call.replaceAllUsesWith(call_device(b, name, call.getType(), arguments));
    call.eraseFromParent();
    return meets;
  }

  /// Kokkos passes values between a wave's lanes through LDS, with no barrier. So lanes meet
  /// between any two accesses to LDS that may conflict.
  bool visit_access(Instruction& i) {
    const unsigned access = lds_access(i);
    unsigned conflict = 0;
    if (access) conflict = m_last[writes];
    if (access & (reads | writes)) conflict = std::max(conflict, m_last[atomic]);
    if (access & (writes | atomic)) conflict = std::max(conflict, m_last[reads]);
    const bool meets =
        conflict && none_of(reverse(m_meetings), [&](auto& meeting) {
          return meeting.second > conflict && m_tree.dominates(meeting.first, i.getParent());
        });
    if (meets) meet_before(i);
    auto* update = dyn_cast<AtomicRMWInst>(&i);
    if (update && update->getPointerAddressSpace() == lds_space &&
        update->getOperation() != AtomicRMWInst::Xchg) {
      lowerAtomicRMWInst(update);                 // Several times faster without a lock.
    } else if (i.isAtomic() || i.isVolatile()) {  // This may be a wait for others, who need a turn.
      add("hipcpu_before_atomic", i);
    }
    for (const Access kind : {reads, writes, atomic})
      if (access & kind) m_last[kind] = ++m_place;
    return meets;
  }

  unsigned& m_place;
  DominatorTree m_tree;
  LoopInfo m_loops;
  ReversePostOrderTraversal<Function*> m_order;
  std::vector<std::pair<BasicBlock*, unsigned>> m_meetings;
  unsigned m_last[atomic + 1] = {};  ///< The place of the last access of each kind.
};

}  // namespace

void add_places(Function& f, unsigned& last_place) { Places(f, last_place).visit_loop(nullptr); }

}  // namespace Retarget
