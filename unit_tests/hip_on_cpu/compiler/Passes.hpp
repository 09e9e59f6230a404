#pragma once

// The steps that turn amdgcn code into what device/Machine.hpp runs, and what they share.

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/ErrorHandling.h>

namespace Retarget {

using namespace llvm;

// x86 takes all of AMD's address spaces for one flat space, so their numbers can stay in the types.
constexpr unsigned lds_space = 3, private_space = 5;

[[noreturn]] inline void refuse(const Twine& what) {
  reportFatalUsageError("hip-on-cpu: not implemented: " + what);
}

inline bool in_space(const Type* type, unsigned space) {
  return type->isPointerTy() && type->getPointerAddressSpace() == space;
}

inline bool is_kernel(const Function& f) {
  return f.getCallingConv() == CallingConv::AMDGPU_KERNEL;
}

inline StringRef callee_name(const Instruction* i) {
  const auto* call = dyn_cast_or_null<CallInst>(i);
  return call && call->getCalledFunction() ? call->getCalledFunction()->getName() : "";
}

/// Calls a function of device/Intrinsics.cpp.
inline Value* call_device(IRBuilder<>& b, StringRef name, Type* result,
                          ArrayRef<Value*> arguments = {}) {
  const auto types = to_vector(map_range(arguments, [](Value* v) { return v->getType(); }));
  Module& unit = *b.GetInsertBlock()->getModule();
  return b.CreateCall(unit.getOrInsertFunction(name, FunctionType::get(result, types, false)),
                      arguments);
}

/// Whether this is a shuffle, a vote or a barrier.
bool crosses_lanes(const Instruction& i);
bool may_be_lds(const Value* address);

/// Places are numbered within a kernel, so whatever may need one is inlined there.
void inline_wave_code(Function& kernel);

/// Makes a function report where it uses a value that was shuffled from an inactive lane.
void follow_shuffles(Function& f);

/// Adds the places at which a wave's lanes meet, numbered on from `last_place`.
void add_places(Function& f, unsigned& last_place);

/// These make a `Symbol` of device/Device.hpp. A kernel's LDS variables are laid out on the way.
Constant* variable_symbol(GlobalVariable& variable);
Constant* kernel_symbol(Function& kernel);
void add_symbol_table(Module& unit, StringRef name, std::vector<Constant*> symbols);

}  // namespace Retarget
