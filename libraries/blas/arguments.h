// Checks of single arguments. Each message starts with the parameter's name.
#pragma once

#include <cublas_api.h>

#include <initializer_list>

#include "libraries/support/argument_checks.h"

namespace vernier::blas {

/// List the checks in the order of the parameters, so that the first bad one is named.
Status firstFailure(std::initializer_list<Status> checks);

Status checkOperation(const char* name, cublasOperation_t operation);
Status checkFill(const char* name, cublasFillMode_t fill);
Status checkDiagonal(const char* name, cublasDiagType_t diagonal);
Status checkSide(const char* name, cublasSideMode_t side);
Status checkPositive(const char* name, int64_t value);
Status checkLeading(const char* name, int64_t leading, int64_t rows);
Status checkStep(const char* name, int64_t step);

}  // namespace vernier::blas
