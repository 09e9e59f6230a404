// usage: retarget < AMDGCN.bc > X86.bc
// Rewrites the optimised device code of one translation unit so that the emulator can run it.

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>

#include "Passes.hpp"

namespace Retarget {

namespace {

/// Where the code asks for it, AMD's arithmetic takes a subnormal double for zero, and gives none.
void flush_doubles(Function& f) {
  if (f.getDenormalMode(APFloat::IEEEdouble()) != DenormalMode::getPreserveSign()) return;
  for (Instruction* i : to_vector(make_pointer_range(instructions(f)))) {
    const StringRef callee = callee_name(i);
    if (!i->getType()->isDoubleTy() || !(isa<BinaryOperator>(i) || callee.starts_with("llvm.fma") ||
                                         callee.starts_with("llvm.fmuladd")))
      continue;
    IRBuilder<> b(i);
    const auto flushed = [&](Value* value) {
      return call_device(b, "hipcpu_flush", value->getType(), {value});
    };
    for (Use& operand : i->operands())
      if (operand->getType()->isDoubleTy()) operand.set(flushed(operand));
    b.SetInsertPoint(i->getNextNode());
    Value* result = flushed(i);
    i->replaceUsesWithIf(result, [&](Use& use) { return use.getUser() != result; });
  }
}

void drop_amd_details(Function& f) {
  flush_doubles(f);
  f.setCallingConv(CallingConv::C);
  f.setAttributes(f.getAttributes().removeFnAttributes(f.getContext()));
  f.setDoesNotThrow();
  f.addFnAttr("probe-stack", "inline-asm");  // So that a large frame cannot skip the guard page.
  for (Instruction& i : instructions(f)) {
    if (auto* call = dyn_cast<CallInst>(&i)) call->setCallingConv(CallingConv::C);
    // These pointers have grown from 32 bits to 64.
    Type* type = isa<StoreInst>(i) ? i.getOperand(0)->getType() : i.getType();
    if (isa<LoadInst, StoreInst, IntToPtrInst>(i) &&
        (in_space(type, lds_space) || in_space(type, private_space)))
      refuse("a 32-bit pointer as data, in " + f.getName());
  }
}

/// `__ocml_sin_f32` becomes libm's `sinf`.
void call_libm(Function& f) {
  StringRef name = f.getName();
  if (!name.consume_front("__ocml_")) return;
  const bool single = name.consume_back("_f32");
  if (!single && !name.consume_back("_f64")) return;
  if (name == "sincos" || name == "nan") return;  // These take other arguments in libm.
  const std::string libm = name.str() + (single ? "f" : "");
  f.replaceAllUsesWith(f.getParent()->getOrInsertFunction(libm, f.getFunctionType()).getCallee());
}

void erase_unused_functions(Module& unit) {
  for (bool again = true; std::exchange(again, false);) {
    for (Function& f : make_early_inc_range(unit)) {
      if (!f.use_empty() || is_kernel(f)) continue;
      f.eraseFromParent();
      again = true;
    }
  }
}

/// The host's object has other code under the same names.
void hide_definitions(Module& unit) {
  for (GlobalObject& object : unit.global_objects()) {
    object.setComdat(nullptr);
    object.setVisibility(GlobalValue::DefaultVisibility);
    if (object.isDeclaration()) {
      object.setDSOLocal(false);
    } else {
      object.setLinkage(GlobalValue::InternalLinkage);
    }
  }
  for (GlobalAlias& alias : unit.aliases()) alias.setLinkage(GlobalValue::InternalLinkage);
}

void rewrite_kernels(Module& unit, ArrayRef<Constant*> lds, std::vector<Constant*>& symbols) {
  const auto kernels = to_vector(make_pointer_range(make_filter_range(unit, is_kernel)));
  convertUsersOfConstantsToInstructions(lds);
  for (Function* kernel : kernels) inline_wave_code(*kernel);
  convertUsersOfConstantsToInstructions(lds);  // Inlining has folded some again.
  erase_unused_functions(unit);

  // Called functions get the lower numbers, so that a wave returns from them before it goes on.
  unsigned last_place = 0;
  for (const bool kernel : {false, true}) {
    for (Function& f : unit) {
      if (f.isDeclaration() || is_kernel(f) != kernel) continue;
      follow_shuffles(f);
      add_places(f, last_place);
    }
  }
  convertUsersOfConstantsToInstructions(lds);  // So has the code that follows shuffles.
  for (Function* kernel : kernels) symbols.push_back(kernel_symbol(*kernel));
  for (Constant* v : lds) {
    v->removeDeadConstantUsers();
    if (!v->use_empty()) refuse("LDS behind a recursive or indirect call: " + v->getName());
    cast<GlobalVariable>(v)->eraseFromParent();
  }
}

void retarget(Module& unit) {
  unit.setTargetTriple(Triple("x86_64-pc-linux-gnu"));
  unit.setDataLayout(unit.getTargetTriple().computeDataLayout());
  for (const char* name : {"llvm.used", "llvm.compiler.used"})
    if (GlobalVariable* list = unit.getNamedGlobal(name)) list->eraseFromParent();

  std::vector<Constant*> symbols, lds;
  std::string table_name;
  for (GlobalVariable* v : to_vector(make_pointer_range(unit.globals()))) {
    StringRef name = v->getName();
    if (v->getAddressSpace() == lds_space) {
      lds.push_back(v);
    } else if (name.consume_front("__hip_cuid_")) {
      table_name = "__hip_fatbin_" + name.str();  // The host's code registers this.
    } else if (!v->hasLocalLinkage()) {
      symbols.push_back(variable_symbol(*v));
    }
  }
  rewrite_kernels(unit, lds, symbols);
  for (Function& f : unit) f.isDeclaration() ? call_libm(f) : drop_amd_details(f);
  hide_definitions(unit);
  add_symbol_table(unit, table_name, symbols);
  erase_unused_functions(unit);
}

}  // namespace

}  // namespace Retarget

int main() {
  llvm::LLVMContext context;
  llvm::SMDiagnostic error;
  const auto unit = llvm::parseIRFile("-", error, context);
  if (!unit) {
    error.print("retarget", llvm::errs());
    return 1;
  }
  Retarget::retarget(*unit);
  if (llvm::verifyModule(*unit, &llvm::errs())) return 1;
  llvm::WriteBitcodeToFile(*unit, llvm::outs());
}
