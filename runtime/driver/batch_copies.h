// The driver API's batches of copies.
#pragma once

#include "runtime/core/operations/memory/batch_copies.h"
#include "runtime/driver/arrays.h"
#include "runtime/driver/memory.h"

namespace vernier::driver {

inline auto listToCore(const CUdeviceptr* list, size_t count) {
  return translateEach(list, count, [](CUdeviceptr each) -> void* { return pointerOf(each); });
}

inline auto listToCore(const CUmemLocation* list, size_t count) {
  return translateEach(list, count, [](const CUmemLocation& location) { return toCore(location); });
}

inline auto listToCore(const CUmemcpyAttributes* list, size_t count) {
  return translateEach(list, count, [](const CUmemcpyAttributes& each) {
    return cudaMemcpyAttributes{static_cast<cudaMemcpySrcAccessOrder>(each.srcAccessOrder), toCore(each.srcLocHint),
                                toCore(each.dstLocHint), each.flags};
  });
}

inline cudaMemcpy3DOperand toCore(const CUmemcpy3DOperand& given) {
  const auto type = static_cast<cudaMemcpy3DOperandType>(given.type);
  if (given.type == CU_MEMCPY_OPERAND_TYPE_ARRAY) {
    const auto& [array, offset] = given.op.array;
    return {type, {.array = {toCore(array), {offset.x, offset.y, offset.z}}}};
  }
  const auto& [address, rowLength, layerHeight, hint] = given.op.ptr;
  return {type, {.ptr = {pointerOf(address), rowLength, layerHeight, toCore(hint)}}};
}

inline auto listToCore(const CUDA_MEMCPY3D_BATCH_OP* list, size_t count) {
  return translateEach(list, count, [](const CUDA_MEMCPY3D_BATCH_OP& each) {
    return cudaMemcpy3DBatchOp{toCore(each.src),
                               toCore(each.dst),
                               {each.extent.width, each.extent.height, each.extent.depth},
                               static_cast<cudaMemcpySrcAccessOrder>(each.srcAccessOrder),
                               each.flags};
  });
}

}  // namespace vernier::driver
