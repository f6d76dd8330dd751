#include "libraries/sparse/descriptors.h"

#include <cstring>

namespace vernier::sparse {
namespace {

constexpr const char* kDescriptor = "the descriptor";

Result<Indices> indicesOf(const void* data, cusparseIndexType_t type, cusparseIndexBase_t base, int64_t largest) {
  TRY(checkChoice("the index type", type, CUSPARSE_INDEX_16U, CUSPARSE_INDEX_64I));
  TRY(checkBase(base));
  if (type == CUSPARSE_INDEX_16U) return fail(Failure::NotSupported, "indices must have 32 or 64 bits, and not 16");
  if (type == CUSPARSE_INDEX_32I && largest > INT32_MAX) {
    return fail(Failure::InvalidValue, "the size {} is too large for CUSPARSE_INDEX_32I", largest);
  }
  return Indices{const_cast<void*>(data), type == CUSPARSE_INDEX_64I, base};
}

cusparseIndexType_t typeOf(Indices indices) { return indices.wide ? CUSPARSE_INDEX_64I : CUSPARSE_INDEX_32I; }
cusparseIndexBase_t baseOf(Indices indices) { return static_cast<cusparseIndexBase_t>(indices.base); }

Result<std::shared_ptr<SparseMatrix>> findInFormat(cusparseFormat_t format, cusparseConstSpMatDescr_t descriptor) {
  std::shared_ptr<SparseMatrix> matrix = TRY(SparseMatrices::find(descriptor, kDescriptor));
  TRY(checkEqual("the descriptor's format", matrix->format, "that of this call", format));
  return matrix;
}

/// With a stride of 0, the members share the array.
Status checkBatch(int batches, int64_t stride, int64_t memberLength) {
  if (batches < 1) return fail(Failure::InvalidValue, "batchCount is {}, which is less than 1", batches);
  if (stride < 0 || (batches > 1 && stride != 0 && stride < memberLength)) {
    return fail(Failure::InvalidValue, "a stride is {}, but each member has {} elements", stride, memberLength);
  }
  return {};
}

Status checkAttribute(cusparseSpMatAttribute_t attribute, size_t bytes) {
  TRY(checkChoice("attribute", attribute, CUSPARSE_SPMAT_FILL_MODE, CUSPARSE_SPMAT_DIAG_TYPE));
  return checkEqual("dataSize", bytes, "the attribute's size", sizeof(int));
}

Status checkOperation(const char* name, cusparseOperation_t operation) {
  const int value = operation;
  if (value >= CUSPARSE_OPERATION_NON_TRANSPOSE && value <= CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE) return {};
  return fail(Failure::InvalidValue, "the operation on {} is {}, and its values go from 0 to 2", name, value);
}

}  // namespace

Result<cusparseSpVecDescr_t> createSparseVector(int64_t size, int64_t entries, const void* indices, const void* values,
                                                cusparseIndexType_t indexType, cusparseIndexBase_t base,
                                                cudaDataType type) {
  TRY(checkSize("size", size));
  TRY(checkSize("nnz", entries));
  TRY(checkValueType(type));
  if (entries > size) return fail(Failure::InvalidValue, "nnz is {}, which is more than the size {}", entries, size);
  const SparseVector vector{size, entries, TRY(indicesOf(indices, indexType, base, size)), const_cast<void*>(values),
                            type};
  return SparseVectors::add(std::make_shared<SparseVector>(vector));
}

Result<cusparseDnVecDescr_t> createDenseVector(int64_t size, const void* values, cudaDataType type) {
  TRY(checkSize("size", size));
  TRY(checkValueType(type));
  return DenseVectors::add(std::make_shared<DenseVector>(DenseVector{size, const_cast<void*>(values), type}));
}

Result<cusparseDnMatDescr_t> createDenseMatrix(int64_t rows, int64_t columns, int64_t leadingDimension,
                                               const void* values, cudaDataType type, cusparseOrder_t order) {
  TRY(checkSize("rows", rows));
  TRY(checkSize("cols", columns));
  TRY(checkValueType(type));
  TRY(checkChoice("order", order, CUSPARSE_ORDER_COL, CUSPARSE_ORDER_ROW));
  const bool byRows = order == CUSPARSE_ORDER_ROW;
  if (leadingDimension < (byRows ? columns : rows)) {
    return fail(Failure::InvalidValue, "ld is {}, which is less than the {} {}", leadingDimension,
                byRows ? columns : rows, byRows ? "columns" : "rows");
  }
  const Steps steps = byRows ? Steps{leadingDimension, 1} : Steps{1, leadingDimension};
  const DenseMatrix matrix{{rows, columns, 1, steps, const_cast<void*>(values), type}, order, leadingDimension};
  return DenseMatrices::add(std::make_shared<DenseMatrix>(matrix));
}

Result<cusparseSpMatDescr_t> createSparseMatrix(cusparseFormat_t format, int64_t rows, int64_t columns, int64_t entries,
                                                const void* major, const void* minor, const void* values,
                                                cusparseIndexType_t majorType, cusparseIndexType_t minorType,
                                                cusparseIndexBase_t base, cudaDataType type) {
  TRY(checkSize("rows", rows));
  TRY(checkSize("cols", columns));
  TRY(checkSize("nnz", entries));
  TRY(checkValueType(type));
  if (entries > 0 && (rows == 0 || (entries - 1) / rows >= columns)) {
    return fail(Failure::InvalidValue, "nnz is {}, but the matrix is only {} by {}", entries, rows, columns);
  }
  auto matrix = std::make_shared<SparseMatrix>();
  matrix->format = format;
  matrix->linesAreRows = format != CUSPARSE_FORMAT_CSC;
  matrix->values = const_cast<void*>(values);
  matrix->type = type;
  Pattern& pattern = matrix->pattern;
  pattern.lines = matrix->linesAreRows ? rows : columns;
  pattern.lineLength = matrix->linesAreRows ? columns : rows;
  pattern.entries = entries;
  pattern.compressed = format != CUSPARSE_FORMAT_COO;
  pattern.major = TRY(indicesOf(major, majorType, base, pattern.compressed ? entries : rows));
  pattern.minor = TRY(indicesOf(minor, minorType, base, pattern.lineLength));
  return SparseMatrices::add(std::move(matrix));
}

Result<std::tuple<int64_t, int64_t, void*, void*, cusparseIndexType_t, cusparseIndexBase_t, cudaDataType>>
describeSparseVector(cusparseConstSpVecDescr_t descriptor) {
  const SparseVector x = *TRY(SparseVectors::find(descriptor, kDescriptor));
  return std::tuple(x.size, x.entries, x.indices.data, x.values, typeOf(x.indices), baseOf(x.indices), x.type);
}

Result<std::tuple<int64_t, void*, cudaDataType>> describeDenseVector(cusparseConstDnVecDescr_t descriptor) {
  const DenseVector x = *TRY(DenseVectors::find(descriptor, kDescriptor));
  return std::tuple(x.size, x.values, x.type);
}

Result<std::tuple<int64_t, int64_t, int64_t, void*, cudaDataType, cusparseOrder_t>> describeDenseMatrix(
    cusparseConstDnMatDescr_t descriptor) {
  const DenseMatrix a = *TRY(DenseMatrices::find(descriptor, kDescriptor));
  return std::tuple(a.rows, a.columns, a.leadingDimension, a.values, a.type, a.order);
}

Result<std::tuple<int64_t, int64_t, int64_t, void*, void*, void*, cusparseIndexType_t, cusparseIndexType_t,
                  cusparseIndexBase_t, cudaDataType>>
describeCompressed(cusparseFormat_t format, cusparseConstSpMatDescr_t descriptor) {
  const SparseMatrix a = *TRY(findInFormat(format, descriptor));
  const Indices& major = a.pattern.major;
  const Indices& minor = a.pattern.minor;
  return std::tuple(a.rows(), a.columns(), a.pattern.entries, major.data, minor.data, a.values, typeOf(major),
                    typeOf(minor), baseOf(minor), a.type);
}

Result<
    std::tuple<int64_t, int64_t, int64_t, void*, void*, void*, cusparseIndexType_t, cusparseIndexBase_t, cudaDataType>>
describeCoordinates(cusparseConstSpMatDescr_t descriptor) {
  const SparseMatrix a = *TRY(findInFormat(CUSPARSE_FORMAT_COO, descriptor));
  const Indices& minor = a.pattern.minor;
  return std::tuple(a.rows(), a.columns(), a.pattern.entries, a.pattern.major.data, minor.data, a.values, typeOf(minor),
                    baseOf(minor), a.type);
}

Result<std::tuple<int64_t, int64_t, int64_t>> sizeOfSparse(cusparseConstSpMatDescr_t descriptor) {
  const SparseMatrix a = *TRY(SparseMatrices::find(descriptor, kDescriptor));
  return std::tuple(a.rows(), a.columns(), a.pattern.entries);
}

Result<std::tuple<int, int64_t>> batchOfDense(cusparseConstDnMatDescr_t descriptor) {
  const DenseMatrix a = *TRY(DenseMatrices::find(descriptor, kDescriptor));
  return std::tuple(a.batches, a.steps.batch);
}

Status setArrays(cusparseFormat_t format, cusparseSpMatDescr_t descriptor, void* major, void* minor, void* values) {
  const auto matrix = TRY(findInFormat(format, descriptor));
  matrix->pattern.major.data = major;
  matrix->pattern.minor.data = minor;
  matrix->values = values;
  return {};
}

Status setSparseBatch(cusparseFormat_t format, cusparseSpMatDescr_t descriptor, int batches, int64_t majorStride,
                      int64_t entryStride) {
  // CSC has no such call of its own.
  auto matrix = TRY(SparseMatrices::find(descriptor, kDescriptor));
  if (format != CUSPARSE_FORMAT_CSR || !matrix->pattern.compressed) TRY(findInFormat(format, descriptor));
  TRY(checkBatch(batches, entryStride, matrix->pattern.entries));
  if (matrix->pattern.compressed) TRY(checkBatch(batches, majorStride, matrix->pattern.lines + 1));
  matrix->batches = batches;
  matrix->majorStride = majorStride;
  matrix->entryStride = entryStride;
  return {};
}

Status setDenseBatch(cusparseDnMatDescr_t descriptor, int batches, int64_t stride) {
  const auto matrix = TRY(DenseMatrices::find(descriptor, kDescriptor));
  TRY(checkBatch(batches, stride, matrix->rows * matrix->columns));
  matrix->batches = batches;
  matrix->steps.batch = stride;
  return {};
}

Status getAttribute(cusparseConstSpMatDescr_t descriptor, cusparseSpMatAttribute_t attribute, void* data,
                    size_t bytes) {
  const auto matrix = TRY(SparseMatrices::find(descriptor, kDescriptor));
  TRY(checkAttribute(attribute, bytes));
  const int value = attribute == CUSPARSE_SPMAT_FILL_MODE ? static_cast<int>(matrix->fillMode) : matrix->diagonal;
  std::memcpy(data, &value, sizeof value);
  return {};
}

Status setAttribute(cusparseSpMatDescr_t descriptor, cusparseSpMatAttribute_t attribute, void* data, size_t bytes) {
  const auto matrix = TRY(SparseMatrices::find(descriptor, kDescriptor));
  TRY(checkAttribute(attribute, bytes));
  int value = 0;
  std::memcpy(&value, data, sizeof value);
  TRY(checkChoice("the attribute's value", value, 0, 1));
  if (attribute == CUSPARSE_SPMAT_FILL_MODE) {
    matrix->fillMode = static_cast<cusparseFillMode_t>(value);
  } else {
    matrix->diagonal = static_cast<cusparseDiagType_t>(value);
  }
  return {};
}

Result<SparseMatrix> sparseOperand(const char* name, cusparseConstSpMatDescr_t descriptor,
                                   cusparseOperation_t operation) {
  SparseMatrix matrix = *TRY(SparseMatrices::find(descriptor, name));
  TRY(checkOperation(name, operation));
  if (matrix.batches == 1) matrix.majorStride = matrix.entryStride = 0;
  return operated(matrix, operation);
}

Result<DenseView> denseOperand(const char* name, cusparseConstDnMatDescr_t descriptor, cusparseOperation_t operation) {
  DenseMatrix matrix = *TRY(DenseMatrices::find(descriptor, name));
  TRY(checkOperation(name, operation));
  if (matrix.batches == 1) matrix.steps.batch = 0;
  if (operation != CUSPARSE_OPERATION_NON_TRANSPOSE) {
    std::swap(matrix.rows, matrix.columns);
    std::swap(matrix.steps.row, matrix.steps.column);
  }
  matrix.conjugated = operation == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE;
  return matrix;
}

Result<DenseView> denseOperand(const char* name, cusparseConstDnVecDescr_t descriptor) {
  const DenseVector vector = *TRY(DenseVectors::find(descriptor, name));
  return DenseView::column(vector.size, vector.values, vector.type);
}

SparseMatrix operated(SparseMatrix matrix, cusparseOperation_t operation) {
  if (operation == CUSPARSE_OPERATION_NON_TRANSPOSE) return matrix;
  matrix.linesAreRows = !matrix.linesAreRows;
  matrix.fillMode = matrix.fillMode == CUSPARSE_FILL_MODE_LOWER ? CUSPARSE_FILL_MODE_UPPER : CUSPARSE_FILL_MODE_LOWER;
  matrix.conjugated = operation == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE;
  return matrix;
}

Status checkArrays(const char* name, const SparseView& matrix) {
  const Pattern& pattern = matrix.pattern;
  if (pattern.entries == 0 || (pattern.major.data && pattern.minor.data && matrix.values)) return {};
  return fail(Failure::InvalidValue, "{} has {} entries, but one of its arrays is null", name, pattern.entries);
}

Status checkArrays(const char* name, const DenseView& matrix) {
  if (matrix.values != nullptr || matrix.rows == 0 || matrix.columns == 0) return {};
  return fail(Failure::InvalidValue, "the values of {} are null", name);
}

Status checkNoBatch(const char* name, int batches) {
  if (batches == 1) return {};
  return fail(Failure::NotSupported, "{} is a batch of {}, and this routine takes one matrix", name, batches);
}

Status setEntryCount(cusparseSpMatDescr_t descriptor, int64_t entries) {
  Pattern& pattern = TRY(SparseMatrices::find(descriptor, kDescriptor))->pattern;
  if (pattern.compressed && !pattern.major.wide && entries + pattern.major.base > INT32_MAX) {
    return fail(CUSPARSE_STATUS_INSUFFICIENT_RESOURCES, "the result has {} entries, too many for 32-bit offsets",
                entries);
  }
  pattern.entries = entries;
  return {};
}

}  // namespace vernier::sparse
