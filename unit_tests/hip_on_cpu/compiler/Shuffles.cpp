// A shuffle from an inactive lane gives an undefined value. Every reduction over part of a wave
// makes such shuffles and discards them, so the fault is to use one. Each value that derives from a
// shuffle gets a mark, which is set if that shuffle's source was inactive. Marks pass through
// arithmetic and further shuffles. A marked value must not decide a branch or an address, go to a
// function, or reach memory that others can see. Marks end in a lane's private memory.

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IntrinsicInst.h>

#include "Passes.hpp"

namespace Retarget {

namespace {

bool is_shuffle(const Instruction& i) { return callee_name(&i) == "llvm.amdgcn.ds.bpermute"; }

bool only_computes(const Instruction& i) {
  return !i.isTerminator() && !i.getType()->isVoidTy() && !i.mayReadOrWriteMemory();
}

class Marks {
 public:
  explicit Marks(Function& f) : m_builder(f.getContext()) {
    for (Instruction& i : instructions(f))
      if (is_shuffle(i)) m_reached.insert(&i);
    for (std::size_t next = 0; next < m_reached.size(); ++next) {
      if (!is_shuffle(*m_reached[next]) && !only_computes(*m_reached[next])) continue;
      for (User* user : m_reached[next]->users()) m_reached.insert(cast<Instruction>(user));
    }
  }

  void add(Function& f) {
    SmallVector<Instruction*> ordered;
    for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&f))
      for (Instruction& i : *block)
        if (m_reached.contains(&i)) ordered.push_back(&i);

    SmallVector<PHINode*> joins;
    for (Instruction* i : ordered) {
      m_builder.SetInsertPoint(i);
      if (auto* join = dyn_cast<PHINode>(i)) {
        m_marks[i] = m_builder.CreatePHI(m_builder.getInt1Ty(), join->getNumIncomingValues());
        joins.push_back(join);
      } else if (is_shuffle(*i)) {
        replace_shuffle(*i);
      } else if (only_computes(*i)) {
        Value* const result = derive(*i);
        m_marks[i] = result;
      } else {
        check(*i);
      }
    }
    for (PHINode* join : joins)
      for (const auto [value, block] : zip(join->incoming_values(), join->blocks()))
        cast<PHINode>(m_marks[join])->addIncoming(mark(value), block);
  }

 private:
  Value* mark(Value* value) { return m_marks.lookup_or(value, m_builder.getFalse()); }

  Value* any_mark(Instruction& i) {
    Value* any = m_builder.getFalse();
    for (Value* operand : i.operands())
      if (m_marks.contains(operand)) any = m_builder.CreateOr(mark(operand), any);
    return any;
  }

  /// The mark travels above the value's 32 bits.
  void replace_shuffle(Instruction& shuffle) {
    IRBuilder<>& b = m_builder;
    Value *const address = shuffle.getOperand(0), *const value = shuffle.getOperand(1);
    Value* const offered = b.CreateOr(b.CreateZExt(value, b.getInt64Ty()),
                                      b.CreateShl(b.CreateZExt(mark(value), b.getInt64Ty()), 32));
    Value* const taken = call_device(b, "shuffle.marked", b.getInt64Ty(), {address, offered});
    Value* const marked = b.CreateOr(b.CreateIsNotNull(b.CreateLShr(taken, 32)), mark(address));
    Value* const result = b.CreateTrunc(taken, b.getInt32Ty());
    m_marks[result] = marked;
    shuffle.replaceAllUsesWith(result);
    shuffle.eraseFromParent();
  }

  /// The optimiser turns a guard into a select, an `and` or an `or`, which then discards the value.
  Value* derive(Instruction& i) {
    IRBuilder<>& b = m_builder;
    if (auto* select = dyn_cast<SelectInst>(&i)) return derive_select(*select);
    const bool is_and = i.getOpcode() == Instruction::And;
    if (!i.getType()->isIntegerTy() || (!is_and && i.getOpcode() != Instruction::Or))
      return any_mark(i);
    Value* marked = any_mark(i);
    for (Value* operand : i.operands()) {
      Value* const leaves_open = b.CreateIsNotNull(is_and ? operand : b.CreateNot(operand));
      marked = b.CreateAnd(marked, b.CreateOr(leaves_open, mark(operand)));
    }
    return marked;
  }

  Value* derive_select(SelectInst& select) {
    IRBuilder<>& b = m_builder;
    Value *const condition = select.getCondition(), *const yes = select.getTrueValue(),
                 *const no = select.getFalseValue();
    const auto anywhere = [&](Value* v) {
      return v->getType()->isVectorTy() ? b.CreateOrReduce(v) : v;
    };
    Value* by_condition = mark(condition);
    const TypeSize bits = select.getType()->getPrimitiveSizeInBits();
    if (m_marks.contains(condition) && bits.isNonZero()) {
      Type* const word = b.getIntNTy(bits);
      Value* const differ = b.CreateICmpNE(b.CreateBitCast(yes, word), b.CreateBitCast(no, word));
      by_condition = b.CreateAnd(by_condition, b.CreateOr({differ, mark(yes), mark(no)}));
    }
    return b.CreateOr({b.CreateAnd(anywhere(condition), mark(yes)),
                       b.CreateAnd(anywhere(b.CreateNot(condition)), mark(no)), by_condition});
  }

  void check(Instruction& use) {
    IRBuilder<>& b = m_builder;
    if (isa<AssumeInst>(use)) return;
    Value* destination = ConstantPointerNull::get(b.getPtrTy());
    if (auto* store = dyn_cast<StoreInst>(&use))
      destination = b.CreateAddrSpaceCast(store->getPointerOperand(), b.getPtrTy());
    call_device(b, "hipcpu_use_shuffled", b.getVoidTy(),
                {b.CreateZExt(any_mark(use), b.getInt32Ty()), destination});
  }

  IRBuilder<> m_builder;
  SetVector<Instruction*> m_reached;  ///< The shuffles, what derives from them, and what uses that.
  DenseMap<Value*, Value*> m_marks;
};

}  // namespace

void follow_shuffles(Function& f) { Marks(f).add(f); }

}  // namespace Retarget
