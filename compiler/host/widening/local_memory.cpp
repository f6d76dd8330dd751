#include "compiler/host/widening/local_memory.h"

#include <llvm/Analysis/ValueTracking.h>

#include "compiler/host/widening/access_groups.h"
#include "compiler/host/widening/addresses.h"

namespace vernier::compiler {
namespace {

constexpr uint64_t kMostSelectedBytes = 40;
constexpr uint64_t kMostSelectedElements = 16;

/// Calls `visit` with the address of each element's row, and the lanes that the access takes there.
void forEachElement(GangBuilder& builder, Instruction& access, function_ref<void(Value*, Value*)> visit) {
  Value* address = getLoadStorePointerOperand(&access);
  const int64_t bytes = bytesOf(access);
  Value* rows = builder.CreateLShr(scatteredAddresses(builder, address).offsets, Log2_64(bytes * builder.lanes()));
  // At the elements' own width, a comparison gives a mask that needs no conversion.
  Type* type = builder.widen(builder.getIntNTy(8 * bytes));
  Value* index =
      builder.CreateSelect(builder.mask(), builder.CreateZExtOrTrunc(rows, type), Constant::getAllOnesValue(type));
  Value* start = builder.first(getUnderlyingObject(address));
  for (uint64_t element = 0; element < interleavedElements(access); ++element) {
    Value* row = builder.atLane(start, bytes, static_cast<int64_t>(element * builder.lanes()));
    visit(row, builder.CreateICmpEQ(index, ConstantInt::get(type, element)));
  }
}

}  // namespace

uint64_t interleavedElements(const Instruction& access) {
  const Value* address = getLoadStorePointerOperand(&access);
  const auto* variable = dyn_cast<AllocaInst>(getUnderlyingObject(address));
  while (const auto* step = dyn_cast<GetElementPtrInst>(address)) address = step->getPointerOperand();
  const auto bytes = static_cast<uint64_t>(bytesOf(access));
  if (address != variable || laneStride(*variable) != bytes) return 0;
  return variable->getAllocationSize(variable->getDataLayout()).value_or(TypeSize::getFixed(0)) / bytes;
}

bool selectsAmongElements(const Instruction& access) {
  const uint64_t elements = interleavedElements(access);
  return elements != 0 && elements <= kMostSelectedElements && elements * bytesOf(access) <= kMostSelectedBytes;
}

Value* loadBySelecting(GangBuilder& builder, LoadInst& load) {
  Type* type = builder.widen(load.getType());
  Value* result = Constant::getNullValue(type);
  forEachElement(builder, load, [&](Value* row, Value* lanes) {
    result = builder.CreateSelect(lanes, builder.CreateAlignedLoad(type, row, Align()), result);
  });
  return result;
}

void storeBySelecting(GangBuilder& builder, StoreInst& store) {
  Value* elements = builder.wide(store.getValueOperand());
  forEachElement(builder, store, [&](Value* row, Value* lanes) { blendInto(builder, row, elements, lanes); });
}

void storeInAllLanes(GangBuilder& builder, StoreInst& store) {
  const auto [base, own] = scatteredAddresses(builder, store.getPointerOperand());
  Value* spareRow = ConstantInt::get(own->getType(), interleavedElements(store) * bytesOf(store) * builder.lanes());
  Value* offsets = builder.CreateSelect(builder.mask(), own, spareRow);
  Value* elements = builder.wide(store.getValueOperand());
  for (unsigned lane = 0; lane < builder.lanes(); ++lane) {
    Value* offset = builder.CreateZExt(builder.CreateExtractElement(offsets, lane), builder.getInt64Ty());
    builder.CreateAlignedStore(builder.CreateExtractElement(elements, lane), builder.CreatePtrAdd(base, offset),
                               Align());
  }
}

void blendInto(GangBuilder& builder, Value* row, Value* elements, Value* lanes) {
  Value* old = builder.CreateAlignedLoad(elements->getType(), row, Align());
  builder.CreateAlignedStore(builder.CreateSelect(lanes, elements, old), row, Align());
}

}  // namespace vernier::compiler
