// Checks of one argument each.
#pragma once

#include <cusolverDn.h>

#include "libraries/solver/dense/matrix.h"
#include "libraries/support/argument_checks.h"

namespace vernier::solver {

inline Status within(const char* name, int64_t value, int64_t least, int64_t most = INT64_MAX) {
  if (value < least) return fail(Failure::InvalidValue, "{} is {}, which is less than {}", name, value, least);
  if (value > most) return fail(Failure::InvalidValue, "{} is {}, which is more than {}", name, value, most);
  return {};
}

inline Status size(const char* name, int64_t value) { return within(name, value, 0); }

inline Status leading(const char* name, const Matrix& matrix) {
  return within(name, matrix.leading, std::max(1, matrix.rows));
}

inline Status present(const char* name, const Matrix& matrix) {
  return checkPointer(name, matrix.data, !matrix.isEmpty());
}

inline Status valid(cublasFillMode_t uplo) {
  return within("uplo", uplo, CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER);
}
inline Status valid(cublasSideMode_t side) { return within("side", side, CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT); }
inline Status valid(cublasOperation_t trans) { return within("trans", trans, CUBLAS_OP_N, CUBLAS_OP_C); }
inline Status valid(cusolverEigMode_t jobz) {
  return within("jobz", jobz, CUSOLVER_EIG_MODE_NOVECTOR, CUSOLVER_EIG_MODE_VECTOR);
}

/// A product of reflectors has an inverse, which is its adjoint, and no plain transpose.
inline Status validForReflectors(cublasOperation_t trans, Type type) {
  if (trans != CUBLAS_OP_T || !type.isComplex()) return valid(trans);
  return fail(Failure::InvalidValue, "trans is CUBLAS_OP_T, and a complex matrix needs CUBLAS_OP_C");
}

}  // namespace vernier::solver
