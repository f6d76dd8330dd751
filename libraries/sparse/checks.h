// Checks of single arguments.
#pragma once

#include <cusparse.h>

#include "libraries/sparse/elements.h"
#include "libraries/support/argument_checks.h"
#include "libraries/support/elements.h"

namespace vernier::sparse {

/// For an enumeration with no gaps.
inline Status checkChoice(const char* name, int value, int first, int last) {
  if (value < first || value > last) {
    return fail(Failure::InvalidValue, "{} is {}, and its values go from {} to {}", name, value, first, last);
  }
  return {};
}

inline Status checkBase(cusparseIndexBase_t base) {
  return checkChoice("the index base", base, CUSPARSE_INDEX_BASE_ZERO, CUSPARSE_INDEX_BASE_ONE);
}

inline Status checkValueType(cudaDataType type) {
  if (elementKind(type).bytes != 0) return {};
  return fail(Failure::InvalidValue, "valueType is {}, which is no type of cuSPARSE's", static_cast<int>(type));
}

/// An empty array may be null.
inline Status checkArray(const char* name, const void* array, int64_t count = 1) {
  return checkPointer(name, array, count > 0);
}

inline Status checkEqual(const char* name, int64_t value, const char* otherName, int64_t other) {
  if (value != other) return fail(Failure::InvalidValue, "{} is {}, but {} is {}", name, value, otherName, other);
  return {};
}

inline Status checkType(const char* name, cudaDataType type, const char* otherName, cudaDataType other) {
  if (type == other) return {};
  return fail(Failure::NotSupported, "{} holds {} and {} is {}, but types cannot be mixed", name, elementTypeName(type),
              otherName, elementTypeName(other));
}

}  // namespace vernier::sparse
