// Finds the code that involves a whole wave, and inlines it.

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <map>

#include "Passes.hpp"

namespace Retarget {

namespace {

bool is_wave_code(Function* f, std::map<Function*, bool>& known) {
  if (!f || f->isDeclaration() || !known.try_emplace(f, false).second) return known[f];
  return known[f] = any_of(instructions(*f), [&](Instruction& i) {
           auto* call = dyn_cast<CallInst>(&i);
           return crosses_lanes(i) || isa<FenceInst>(i) ||
                  (call && is_wave_code(call->getCalledFunction(), known)) ||
                  any_of(i.operands(), [](Value* v) { return in_space(v->getType(), lds_space); });
         });
}

}  // namespace

bool crosses_lanes(const Instruction& i) {
  const StringRef name = callee_name(&i);
  return name == "shuffle.marked" || name.starts_with("__ockl_wf") ||
         name.starts_with("__ockl_wg") ||
         (name.starts_with("llvm.amdgcn.") && !name.contains(".mbcnt.") &&
          cast<CallInst>(i).isConvergent());
}

// A pointer that was kept in a local variable might be to anything.
bool may_be_lds(const Value* address) {
  if (!in_space(address->getType(), 0)) return in_space(address->getType(), lds_space);
  SmallVector<const Value*> origins;
  getUnderlyingObjects(address, origins, nullptr, 100);
  return any_of(origins, [](const Value* origin) {
    const auto* load = dyn_cast<LoadInst>(origin);
    return in_space(origin->getType(), lds_space) ||
           (load && isa<AllocaInst>(getUnderlyingObject(load->getPointerOperand())));
  });
}

void inline_wave_code(Function& kernel) {
  std::map<Function*, bool> known;
  for (int depth = 0; depth < 16; ++depth) {  // The limit ends recursion.
    SmallVector<CallInst*> calls;
    for (Instruction& i : instructions(kernel)) {
      auto* call = dyn_cast<CallInst>(&i);
      Function* f = call ? call->getCalledFunction() : nullptr;
      if (f && !f->isDeclaration() && (is_wave_code(f, known) || any_of(i.operands(), may_be_lds)))
        calls.push_back(call);
    }
    if (calls.empty()) return;
    for (CallInst* call : calls) {
      InlineFunctionInfo info;
      if (!InlineFunction(*call, info).isSuccess()) refuse("inlining " + callee_name(call));
    }
  }
}

}  // namespace Retarget
