#include "compiler/host/widening/group_widener.h"

#include <llvm/Analysis/VectorUtils.h>

#include "compiler/host/widening/transposes.h"

namespace vernier::compiler {
namespace {

Value* isWithin(IRBuilderBase& builder, Value* value, int64_t lowest, int64_t highest) {
  const auto constant = [&](int64_t number) { return ConstantInt::get(value->getType(), number, true, true); };
  return builder.CreateICmpULE(builder.CreateSub(value, constant(lowest)), constant(highest - lowest));
}

}  // namespace

Value* GroupWidener::passesTests(const AccessGroup& group) {
  Value* passes = builder_.getTrue();
  for (const auto& [index, lowest, highest] : group.indices) {
    const Shape shape = builder_.shapeOf(index);
    const int64_t span = shape.stride * (builder_.lanes() - 1);
    Value* values = builder_.CreateFreeze(shape.isAffine() ? builder_.first(index) : builder_.wide(index));
    Value* fails = builder_.CreateNot(isWithin(builder_, values, -lowest - std::min<int64_t>(span, 0),
                                               INT32_MAX - highest - std::max<int64_t>(span, 0)));
    if (!shape.isAffine()) fails = builder_.anyLane(builder_.CreateAnd(builder_.mask(), fails));
    passes = builder_.CreateAnd(builder_.CreateNot(fails), passes);
  }
  for (const auto& [address, lowest, highest] : group.neighbours) {
    const Progression own = progressionOf(builder_, getLoadStorePointerOperand(group.leader));
    const Progression other = progressionOf(builder_, address);
    Value* start = builder_.CreatePtrToInt(own.first, builder_.getInt64Ty());
    Value* distance = builder_.CreateSub(builder_.CreatePtrToInt(other.first, builder_.getInt64Ty()), start);
    const int64_t drift = (other.stride - own.stride) * (builder_.lanes() - 1);
    Value* meets = isWithin(builder_, builder_.CreateFreeze(distance), lowest - std::max<int64_t>(drift, 0),
                            highest - std::min<int64_t>(drift, 0));
    passes = builder_.CreateAnd({builder_.CreateNot(meets), own.holds, other.holds, passes});
  }
  return passes;
}

GroupWidener::Begun GroupWidener::begin(const AccessGroup& group) {
  Value* passes = passesTests(group);
  if (!group.fillsSpan) return {passes};
  Progression span = progressionOf(builder_, getLoadStorePointerOperand(group.leader));
  span.first = builder_.atLane(span.first, group.members.front().offset, 1);
  if (span.stride != std::ssize(group.members) * bytesOf(*group.leader)) return {builder_.getFalse()};
  Value* isWhole = isa<LoadInst>(group.leader) ? canReadSpan(builder_, span, span.stride)
                                               : builder_.CreateAnd(builder_.allLanes(builder_.mask()), span.holds);
  return {builder_.CreateAnd(isWhole, passes), span.first};
}

SmallVector<Value*> GroupWidener::loadTogether(const AccessGroup& group, Value* start) {
  if (!group.fillsSpan) return loadTransposed(builder_, group, addresses_.of(*group.leader));
  const unsigned count = group.members.size();
  Type* type = FixedVectorType::get(builder_.getIntNTy(8 * bytesOf(*group.leader)), count * builder_.lanes());
  Value* elements = builder_.CreateAlignedLoad(type, start, Align());
  SmallVector<Value*> values;
  for (unsigned member = 0; member < count; ++member)
    values.push_back(builder_.CreateShuffleVector(elements, createStrideMask(member, count, builder_.lanes())));
  return values;
}

Value* GroupWidener::load(const AccessGroup& group, LoadInst& load, function_ref<Value*()> alone) {
  Begun& begun = begun_[&group];
  if (&load == group.leader) {
    Type* type = ArrayType::get(builder_.widen(builder_.getIntNTy(8 * bytesOf(load))), group.members.size());
    const auto together = [&] {
      Value* all = PoisonValue::get(type);
      for (const auto [index, value] : enumerate(loadTogether(group, begun.start)))
        all = builder_.CreateInsertValue(all, value, index);
      return all;
    };
    begun = begin(group);
    begun.values = builder_.choose(begun.isTogether, together, [&] { return PoisonValue::get(type); });
  }
  const auto fromGroup = [&] {
    const auto* member = find_if(group.members, [&](const AccessGroup::Member& each) { return each.access == &load; });
    return builder_.CreateBitOrPointerCast(builder_.CreateExtractValue(begun.values, member - group.members.begin()),
                                           builder_.widen(load.getType()));
  };
  return builder_.choose(begun.isTogether, fromGroup, alone);
}

void GroupWidener::storeTogether(const AccessGroup& group, Value* start) {
  const int64_t bytes = bytesOf(*group.leader);
  SmallVector<Value*> values;
  for (const AccessGroup::Member& member : group.members) {
    // Members may share a word, which one that is undefined must not spoil.
    Value* value = builder_.wide(cast<StoreInst>(member.access)->getValueOperand());
    if (bytes < 4) value = builder_.CreateFreeze(value);
    values.push_back(builder_.CreateBitOrPointerCast(value, builder_.widen(builder_.getIntNTy(8 * bytes))));
  }
  if (!group.fillsSpan) return storeTransposed(builder_, group, addresses_.of(*group.leader), values);
  Value* elements = builder_.CreateShuffleVector(concatenateVectors(builder_, values),
                                                 createInterleaveMask(builder_.lanes(), values.size()));
  builder_.CreateAlignedStore(elements, start, Align());
}

void GroupWidener::store(const AccessGroup& group, StoreInst& store, function_ref<void()> alone) {
  Begun& begun = begun_[&group];
  if (&store == group.leader) begun = begin(group);
  const auto together = [&] {
    if (&store == group.last) storeTogether(group, begun.start);
    return nullptr;
  };
  builder_.choose(begun.isTogether, together, [&] { return alone(), nullptr; });
}

}  // namespace vernier::compiler
