#include "compiler/host/widening/transposes.h"

#include <llvm/Analysis/VectorUtils.h>

namespace vernier::compiler {
namespace {

/// x86 shuffles quickly only within slots of this size.
constexpr int64_t kSlotBytes = 16;
constexpr int64_t kWordBytes = 4;

using Vectors = SmallVector<Value*>;

/// What one lane loads or stores at once. It is shuffled in units, and smaller members are parts of a unit.
struct Chunk {
  int64_t offset;
  int64_t bytes;
  int64_t unitBytes;

  int64_t units() const { return bytes / unitBytes; }
  bool holds(int64_t member) const { return member >= offset && member < offset + bytes; }
};

/// Covers the members, within the range from the first to the end of the last.
SmallVector<Chunk> chunksFor(ArrayRef<AccessGroup::Member> members) {
  const int64_t memberBytes = bytesOf(*members.front().access);
  const int64_t end = members.back().offset + memberBytes;
  const int64_t most = std::min<int64_t>(kSlotBytes, bit_floor<uint64_t>(end - members.front().offset));
  SmallVector<Chunk> chunks;
  while (!members.empty()) {
    const int64_t start = members.front().offset;
    const auto near = members.take_while([&](const AccessGroup::Member& each) { return each.offset < start + most; });
    const auto bytes = static_cast<int64_t>(bit_ceil<uint64_t>(near.back().offset + memberBytes - start));
    chunks.push_back({std::min(start, end - bytes), bytes, std::min(bytes, std::max(memberBytes, kWordBytes))});
    members = members.drop_front(near.size());
  }
  return chunks;
}

/// Shuffles the chunks of one size. In *rows*, each slot has the chunks of neighbouring lanes. In *columns*, each
/// vector has one unit of all lanes.
class Transposer {
 public:
  Transposer(LaneBuilder& builder, const Chunk& chunk)
      : builder_(builder), chunk_(chunk), slotUnits_(static_cast<int>(kSlotBytes / chunk.unitBytes)) {}

  Vectors load(ArrayRef<Value*> leaders) {
    // As integers of its whole size, a small chunk takes one instruction.
    Type* type = chunk_.bytes == kSlotBytes ? unitsType(chunk_.units()) : builder_.getIntNTy(8 * chunk_.bytes);
    std::vector<Vectors> pieces(chunk_.units());
    for (const auto [lane, leader] : enumerate(leaders))
      pieces[rowOf(lane)].push_back(builder_.CreateAlignedLoad(type, addressFrom(leader), Align()));
    return toColumns(Vectors(map_range(pieces, [&](const Vectors& row) { return assemble(row); })));
  }

  void store(ArrayRef<Value*> leaders, const Vectors& columns) {
    const Vectors rows = toRows(columns);
    SmallVector<unsigned> taken(rows.size());
    for (const auto [lane, leader] : enumerate(leaders)) {
      const size_t row = rowOf(lane);
      builder_.CreateAlignedStore(pieceOf(rows[row], taken[row]++), addressFrom(leader), Align());
    }
  }

 private:
  Type* unitsType(int64_t count) const { return FixedVectorType::get(builder_.getIntNTy(8 * chunk_.unitBytes), count); }
  Value* addressFrom(Value* leader) { return builder_.CreatePtrAdd(leader, builder_.getInt64(chunk_.offset)); }
  size_t rowOf(size_t lane) const { return lane % slotUnits_ * chunk_.units() / slotUnits_; }

  Value* assemble(const Vectors& pieces) {
    if (chunk_.bytes == kSlotBytes) return concatenateVectors(builder_, pieces);
    Value* row = PoisonValue::get(FixedVectorType::get(pieces.front()->getType(), pieces.size()));
    for (const auto [index, piece] : enumerate(pieces)) row = builder_.CreateInsertElement(row, piece, index);
    return builder_.CreateBitCast(row, unitsType(builder_.lanes()));
  }

  Value* pieceOf(Value* row, unsigned index) {
    if (chunk_.bytes == kSlotBytes)
      return builder_.CreateShuffleVector(row, createSequentialMask(index * slotUnits_, slotUnits_, 0));
    Type* pieces = FixedVectorType::get(builder_.getIntNTy(8 * chunk_.bytes), builder_.lanes() / chunk_.units());
    return builder_.CreateExtractElement(builder_.CreateBitCast(row, pieces), index);
  }

  /// `source` gives, for each place in a slot, a place in the two operands' slots side by side.
  Value* shuffleSlots(Value* one, Value* other, function_ref<int(int)> source) {
    const int lanes = static_cast<int>(builder_.lanes());
    SmallVector<int> picks;
    for (int lane = 0; lane < lanes; ++lane) {
      const int from = source(lane % slotUnits_);
      picks.push_back(lane - lane % slotUnits_ + from % slotUnits_ + from / slotUnits_ * lanes);
    }
    return builder_.CreateShuffleVector(one, other, picks);
  }

  Vectors toColumns(Vectors vectors) {
    for (size_t round = 1; round < vectors.size(); round *= 2) {
      Vectors next;
      for (const int parity : {0, 1}) {
        for (size_t pair = 0; pair < vectors.size(); pair += 2)
          next.push_back(shuffleSlots(vectors[pair], vectors[pair + 1], [&](int place) { return 2 * place + parity; }));
      }
      vectors = next;
    }
    return vectors;
  }

  Vectors toRows(Vectors vectors) {
    const size_t half = vectors.size() / 2;
    for (size_t round = 1; round < vectors.size(); round *= 2) {
      Vectors next;
      for (size_t pair = 0; pair < half; ++pair) {
        for (const int start : {0, slotUnits_ / 2}) {
          next.push_back(shuffleSlots(vectors[pair], vectors[pair + half],
                                      [&](int place) { return start + place / 2 + place % 2 * slotUnits_; }));
        }
      }
      vectors = next;
    }
    return vectors;
  }

  LaneBuilder& builder_;
  Chunk chunk_;
  int slotUnits_;
};

}  // namespace

SmallVector<Value*> loadTransposed(LaneBuilder& builder, const AccessGroup& group, ArrayRef<Value*> leaders) {
  Type* type = builder.widen(builder.getIntNTy(8 * bytesOf(*group.leader)));
  Vectors values;
  for (const Chunk& chunk : chunksFor(group.members)) {
    const Vectors columns = Transposer(builder, chunk).load(leaders);
    while (values.size() < group.members.size() && chunk.holds(group.members[values.size()].offset)) {
      const int64_t place = group.members[values.size()].offset - chunk.offset;
      Value* unit = columns[place / chunk.unitBytes];
      values.push_back(builder.CreateTrunc(builder.CreateLShr(unit, 8 * (place % chunk.unitBytes)), type));
    }
  }
  return values;
}

void storeTransposed(LaneBuilder& builder, const AccessGroup& group, ArrayRef<Value*> leaders,
                     ArrayRef<Value*> values) {
  const int64_t bytes = bytesOf(*group.leader);
  const auto leavesGap = [&](const AccessGroup::Member& one, const AccessGroup::Member& next) {
    return next.offset != one.offset + bytes;
  };
  for (ArrayRef<AccessGroup::Member> rest = group.members; !rest.empty();) {
    const size_t count = std::min<size_t>(std::ranges::adjacent_find(rest, leavesGap) - rest.begin() + 1, rest.size());
    for (const Chunk& chunk : chunksFor(rest.take_front(count))) {
      Type* type = builder.widen(builder.getIntNTy(8 * chunk.unitBytes));
      Vectors columns(chunk.units(), Constant::getNullValue(type));
      for (int64_t place = 0; place < chunk.bytes; place += bytes) {
        Value* member = builder.CreateZExt(values[(chunk.offset + place - rest.front().offset) / bytes], type);
        Value*& unit = columns[place / chunk.unitBytes];
        unit = builder.CreateOr(unit, builder.CreateShl(member, 8 * (place % chunk.unitBytes)));
      }
      Transposer(builder, chunk).store(leaders, columns);
    }
    rest = rest.drop_front(count);
    values = values.drop_front(count);
  }
}

}  // namespace vernier::compiler
