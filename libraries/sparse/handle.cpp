#include "libraries/sparse/handle.h"

#include "libraries/sparse/face.h"
#include "libraries/support/cuda_status.h"

namespace vernier::sparse {

static constexpr const char* kUnknownStatus = "unrecognized error code";

Result<cusparseHandle_t> createSession() {
  const Status started = checked(cudaFree(nullptr));
  if (!started.ok()) return fail(CUSPARSE_STATUS_NOT_INITIALIZED, "{}", started.error().message);
  return Sessions::add(std::make_shared<Session>());
}

Result<Session> sessionOf(cusparseHandle_t handle) { return *TRY(Sessions::find(handle)); }

Status setStream(cusparseHandle_t handle, cudaStream_t stream) {
  TRY(Sessions::find(handle))->stream = stream;
  return {};
}

Status setPointerMode(cusparseHandle_t handle, cusparsePointerMode_t mode) {
  TRY(checkChoice("mode", mode, CUSPARSE_POINTER_MODE_HOST, CUSPARSE_POINTER_MODE_DEVICE));
  TRY(Sessions::find(handle))->pointerMode = mode;
  return {};
}

Result<int> libraryVersion(cusparseHandle_t handle) {
  TRY(sessionOf(handle));
  return CUSPARSE_VERSION;
}

const char* errorName(cusparseStatus_t status) {
  const char* name = statusName(status);
  return name != nullptr ? name : kUnknownStatus;
}

const char* errorString(cusparseStatus_t status) {
  switch (status) {
    case CUSPARSE_STATUS_SUCCESS: return "success";
    case CUSPARSE_STATUS_NOT_INITIALIZED: return "the library could not start";
    case CUSPARSE_STATUS_ALLOC_FAILED: return "out of memory";
    case CUSPARSE_STATUS_INVALID_VALUE: return "invalid value";
    case CUSPARSE_STATUS_ARCH_MISMATCH: return "the device lacks a feature";
    case CUSPARSE_STATUS_MAPPING_ERROR: return "memory could not be mapped";
    case CUSPARSE_STATUS_EXECUTION_FAILED: return "work failed on the device";
    case CUSPARSE_STATUS_INTERNAL_ERROR: return "internal error";
    case CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED: return "the type of matrix is not supported";
    case CUSPARSE_STATUS_ZERO_PIVOT: return "zero pivot";
    case CUSPARSE_STATUS_NOT_SUPPORTED: return "not supported";
    case CUSPARSE_STATUS_INSUFFICIENT_RESOURCES: return "a buffer or an index type is too small";
  }
  return kUnknownStatus;
}

cusparseMatDescr_t createProperties() { return Properties::add(std::make_shared<MatrixProperties>()); }

Result<MatrixProperties> propertiesOf(cusparseMatDescr_t descriptor) {
  return *TRY(Properties::find(descriptor, "descrA"));
}

Result<Pattern> csrPattern(int rows, int columns, int entries, const int* offsets, const int* indices,
                           cusparseIndexBase_t base) {
  TRY(checkSize("m", rows));
  TRY(checkSize("n", columns));
  TRY(checkSize("nnz", entries));
  TRY(checkBase(base));
  if (entries > 0 && (rows == 0 || columns == 0)) {
    return fail(Failure::InvalidValue, "nnz is {}, but the matrix is {} by {}", entries, rows, columns);
  }
  TRY(checkArray("the array of offsets", offsets, rows));
  TRY(checkArray("the array of indices", indices, entries));
  return Pattern{rows, columns, entries, true, Indices::of(offsets, base), Indices::of(indices, base)};
}

Result<Pattern> squareCsrPattern(int rows, int entries, cusparseMatDescr_t descriptor, const int* offsets,
                                 const int* indices) {
  const MatrixProperties properties = TRY(propertiesOf(descriptor));
  if (properties.type != CUSPARSE_MATRIX_TYPE_GENERAL) {
    return fail(CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED, "descrA has the type {}, which is not the general one",
                static_cast<int>(properties.type));
  }
  return csrPattern(rows, rows, entries, offsets, indices, properties.base);
}

}  // namespace vernier::sparse
