#include "libraries/blas/arguments.h"

namespace vernier::blas {
namespace {

/// Each of these enumerations starts at 0.
Status checkChoice(const char* name, unsigned value, unsigned last, const char* choices) {
  if (value <= last) return {};
  return fail(Failure::InvalidValue, "{} is {}, and must be {}", name, static_cast<int>(value), choices);
}

}  // namespace

Status firstFailure(std::initializer_list<Status> checks) {
  for (const Status& check : checks) {
    if (!check.ok()) return check;
  }
  return {};
}

Status checkOperation(const char* name, cublasOperation_t operation) {
  return checkChoice(name, operation, CUBLAS_OP_C, "CUBLAS_OP_N, CUBLAS_OP_T or CUBLAS_OP_C");
}

Status checkFill(const char* name, cublasFillMode_t fill) {
  return checkChoice(name, fill, CUBLAS_FILL_MODE_UPPER, "CUBLAS_FILL_MODE_LOWER or CUBLAS_FILL_MODE_UPPER");
}

Status checkDiagonal(const char* name, cublasDiagType_t diagonal) {
  return checkChoice(name, diagonal, CUBLAS_DIAG_UNIT, "CUBLAS_DIAG_NON_UNIT or CUBLAS_DIAG_UNIT");
}

Status checkSide(const char* name, cublasSideMode_t side) {
  return checkChoice(name, side, CUBLAS_SIDE_RIGHT, "CUBLAS_SIDE_LEFT or CUBLAS_SIDE_RIGHT");
}

Status checkPositive(const char* name, int64_t value) {
  if (value > 0) return {};
  return fail(Failure::InvalidValue, "{} is {}, and must be at least 1", name, value);
}

Status checkLeading(const char* name, int64_t leading, int64_t rows) {
  if (leading >= rows || rows <= 1) return checkPositive(name, leading);
  return fail(Failure::InvalidValue, "{} is {}, which is less than the {} rows", name, leading, rows);
}

Status checkStep(const char* name, int64_t step) {
  if (step != 0) return {};
  return fail(Failure::InvalidValue, "{} is 0, and must be positive or negative", name);
}

}  // namespace vernier::blas
