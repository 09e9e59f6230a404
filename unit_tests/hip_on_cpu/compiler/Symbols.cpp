// Describes a translation unit's kernels and variables to the runtime.

#include "Passes.hpp"

namespace Retarget {

namespace {

unsigned bytes_of(const Module& unit, Type* type) {
  return unit.getDataLayout().getTypeAllocSize(type);
}

/// Points a kernel's LDS variables into its block's memory. Returns the bytes of the static ones.
unsigned lay_out_lds(Function& kernel) {
  Module& unit = *kernel.getParent();
  IRBuilder<> b(&*kernel.getEntryBlock().getFirstInsertionPt());
  Value* base = call_device(b, "hipcpu_lds", b.getPtrTy(lds_space));
  const auto here = [&](Use& use) {
    auto* user = dyn_cast<Instruction>(use.getUser());
    return user && user->getFunction() == &kernel;
  };
  unsigned size = 0;
  for (const bool dynamic : {false, true}) {
    for (GlobalVariable& v : unit.globals()) {
      if (v.getAddressSpace() != lds_space || v.isDeclaration() != dynamic ||
          none_of(v.uses(), here))
        continue;
      size = alignTo(size, std::max(Align(dynamic ? 16 : 8), v.getAlign().valueOrOne()));
      v.replaceUsesWithIf(b.CreateConstGEP1_64(b.getInt8Ty(), base, size), here);
      if (!dynamic) size += bytes_of(unit, v.getValueType());
    }
  }
  return size;
}

/// A function that calls the kernel with the arguments of `hipLaunchKernel`.
Function* make_thunk(Function& kernel) {
  LLVMContext& context = kernel.getContext();
  IRBuilder<> b(context);
  auto* thunk = Function::Create(FunctionType::get(b.getVoidTy(), {b.getPtrTy()}, false),
                                 Function::InternalLinkage, "thunk", *kernel.getParent());
  b.SetInsertPoint(BasicBlock::Create(context, "", thunk));
  SmallVector<Value*> arguments;
  for (Argument& a : kernel.args()) {
    Value* at = b.CreateLoad(b.getPtrTy(),
                             b.CreateConstGEP1_64(b.getPtrTy(), thunk->getArg(0), a.getArgNo()));
    arguments.push_back(a.hasByRefAttr() ? b.CreateAddrSpaceCast(at, a.getType())
                                         : b.CreateAlignedLoad(a.getType(), at, Align(1)));
  }
  b.CreateCall(&kernel, arguments)
      ->setAttributes(kernel.getAttributes().removeFnAttributes(context));
  b.CreateRetVoid();
  return thunk;
}

Constant* symbol(StringRef name, GlobalObject& object, unsigned bytes, unsigned max_threads,
                 std::vector<unsigned> argument_bytes) {
  LLVMContext& context = object.getContext();
  IRBuilder<> b(context);
  const auto address_of = [&](Constant* data) {
    return new GlobalVariable(*object.getParent(), data->getType(), true,
                              GlobalValue::PrivateLinkage, data);
  };
  argument_bytes.push_back(0);
  return ConstantStruct::getAnon({address_of(ConstantDataArray::getString(context, name)),
                                  ConstantExpr::getPointerCast(&object, b.getPtrTy()),
                                  address_of(ConstantDataArray::get(context, argument_bytes)),
                                  b.getInt32(bytes), b.getInt32(max_threads)});
}

}  // namespace

Constant* variable_symbol(GlobalVariable& variable) {
  if (variable.isExternallyInitialized()) variable.setConstant(false);
  return symbol(variable.getName(), variable,
                bytes_of(*variable.getParent(), variable.getValueType()), 0, {});
}

Constant* kernel_symbol(Function& kernel) {
  unsigned max_threads = 1024;
  const StringRef sizes = kernel.getFnAttribute("amdgpu-flat-work-group-size").getValueAsString();
  sizes.split(',').second.getAsInteger(10, max_threads);
  std::vector<unsigned> argument_bytes;
  for (Argument& a : kernel.args()) {
    Type* type = a.hasByRefAttr() ? a.getParamByRefType() : a.getType();
    argument_bytes.push_back(bytes_of(*kernel.getParent(), type));
  }
  return symbol(kernel.getName(), *make_thunk(kernel), lay_out_lds(kernel), max_threads,
                argument_bytes);
}

void add_symbol_table(Module& unit, StringRef name, std::vector<Constant*> symbols) {
  IRBuilder<> b(unit.getContext());
  Type* entry =
      StructType::get(b.getPtrTy(), b.getPtrTy(), b.getPtrTy(), b.getInt32Ty(), b.getInt32Ty());
  symbols.push_back(Constant::getNullValue(entry));
  Constant* table = ConstantArray::get(ArrayType::get(entry, symbols.size()), symbols);
  unit.insertGlobalVariable(
      new GlobalVariable(table->getType(), true, GlobalValue::ExternalLinkage, table, name));
}

}  // namespace Retarget
