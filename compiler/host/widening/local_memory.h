// Accesses to a local array whose lanes take turns. No other thread sees it, so a gang may read and write back the
// elements of all its lanes, active or not.
#pragma once

#include "compiler/host/lanes/gang_builder.h"

namespace vernier::compiler {

/// The number of elements of such an array, or 0 if the access is to any other memory.
uint64_t interleavedElements(const Instruction& access);

/// Whether comparing the lanes' indices with each element's is quicker than to go to each lane's element.
bool selectsAmongElements(const Instruction& access);

Value* loadBySelecting(GangBuilder& builder, LoadInst& load);
void storeBySelecting(GangBuilder& builder, StoreInst& store);

/// A store for every lane, active or not, so that there is no loop to mispredict. For an array of several elements.
void storeInAllLanes(GangBuilder& builder, StoreInst& store);

/// Changes the elements that `lanes` has, of those at `row`.
void blendInto(GangBuilder& builder, Value* row, Value* elements, Value* lanes);

}  // namespace vernier::compiler
