#include "libraries/sparse/index_conversions.h"

#include "libraries/sparse/elements.h"
#include "libraries/sparse/ordering.h"

namespace vernier::sparse {
namespace {

constexpr const char* kBuffer = "the buffer";

struct SortLayout {
  SortLayout(Workspace& workspace, int entries)
      : sorter(workspace, entries), lines(workspace.indices(entries, INT32_MAX)) {}

  Sorter sorter;
  Indices lines;
};

/// The keys may have either base.
Status sortEntries(cudaStream_t stream, const Pattern& coordinates, Sorter& sorter,
                   std::initializer_list<int*> arrays) {
  TRY(sorter.sortBy(stream, coordinates.minor, coordinates.lineLength));
  TRY(sorter.sortBy(stream, coordinates.major, coordinates.lines));
  void* spare = sorter.spare().data;
  for (int* array : arrays) {
    if (array == nullptr) continue;
    TRY(moveElements(stream, coordinates.entries, sizeof(int), array, sorter.order(), spare));
    TRY(moveElements(stream, coordinates.entries, sizeof(int), spare, {}, array));
  }
  return {};
}

}  // namespace

Status compressRows(cusparseHandle_t handle, const int* rowOfEntry, int entries, int rows, int* offsets,
                    cusparseIndexBase_t base) {
  const Session session = TRY(sessionOf(handle));
  const Pattern csr = TRY(csrPattern(rows, rows, entries, offsets, rowOfEntry, base));
  if (offsets == nullptr) return {};
  return findStarts(session.stream, csr.minor, {}, entries, rows, csr.major);
}

Status expandRows(cusparseHandle_t handle, const int* offsets, int entries, int rows, int* rowOfEntry,
                  cusparseIndexBase_t base) {
  const Session session = TRY(sessionOf(handle));
  const Pattern csr = TRY(csrPattern(rows, rows, entries, offsets, rowOfEntry, base));
  return expandLines(session.stream, csr, csr.minor);
}

Result<size_t> transposeBytes(cusparseHandle_t handle, int entries) {
  TRY(sessionOf(handle));
  TRY(checkSize("nnz", entries));
  return bytesOf<Sorter>(entries);
}

Status transposeCsr(cusparseHandle_t handle, int rows, int columns, int entries, const void* values, const int* offsets,
                    const int* indices, void* toValues, int* toOffsets, int* toIndices, cudaDataType type,
                    cusparseAction_t action, cusparseIndexBase_t base, cusparseCsr2CscAlg_t algorithm, void* buffer) {
  const Session session = TRY(sessionOf(handle));
  const Pattern from = TRY(csrPattern(rows, columns, entries, offsets, indices, base));
  const Pattern to = TRY(csrPattern(columns, rows, entries, toOffsets, toIndices, base));
  TRY(checkChoice("copyValues", action, CUSPARSE_ACTION_SYMBOLIC, CUSPARSE_ACTION_NUMERIC));
  TRY(checkChoice("alg", algorithm, CUSPARSE_CSR2CSC_ALG1, CUSPARSE_CSR2CSC_ALG1));
  TRY(checkValueType(type));
  const int movedValues = action == CUSPARSE_ACTION_NUMERIC ? entries : 0;
  TRY(checkArray("csrVal", values, movedValues));
  TRY(checkArray("cscVal", toValues, movedValues));
  TRY(checkArray(kBuffer, buffer, entries));
  if (toOffsets == nullptr) return {};
  Workspace workspace(buffer);
  Sorter sorter(workspace, entries);
  TRY(transposePattern(session.stream, from, to, sorter));
  return moveElements(session.stream, movedValues, elementKind(type).bytes, values, sorter.order(), toValues);
}

Status writeIdentity(cusparseHandle_t handle, int count, int* permutation) {
  const Session session = TRY(sessionOf(handle));
  TRY(checkSize("n", count));
  TRY(checkArray("p", permutation, count));
  return copyIndices(session.stream, count, {}, Indices::of(permutation));
}

Result<size_t> sortBytes(cusparseHandle_t handle, int entries) {
  TRY(sessionOf(handle));
  TRY(checkSize("nnz", entries));
  return bytesOf<SortLayout>(entries);
}

Status sortLines(cusparseHandle_t handle, int lines, int lineLength, int entries, cusparseMatDescr_t descriptor,
                 const int* offsets, int* indices, int* permutation, void* buffer) {
  const Session session = TRY(sessionOf(handle));
  Pattern pattern = TRY(csrPattern(lines, lineLength, entries, offsets, indices, TRY(propertiesOf(descriptor)).base));
  TRY(checkArray(kBuffer, buffer, entries));
  Workspace workspace(buffer);
  SortLayout layout(workspace, entries);
  TRY(expandLines(session.stream, pattern, layout.lines));
  pattern.major = layout.lines;
  return sortEntries(session.stream, pattern, layout.sorter, {indices, permutation});
}

Status sortCoordinates(cusparseHandle_t handle, int lines, int lineLength, int entries, int* major, int* minor,
                       int* permutation, void* buffer) {
  const Session session = TRY(sessionOf(handle));
  if (entries == 0) return {};
  TRY(checkArray("an array of indices", major));
  const Pattern pattern = TRY(csrPattern(lines, lineLength, entries, major, minor, CUSPARSE_INDEX_BASE_ZERO));
  TRY(checkArray(kBuffer, buffer));
  Workspace workspace(buffer);
  SortLayout layout(workspace, entries);
  return sortEntries(session.stream, pattern, layout.sorter, {major, minor, permutation});
}

}  // namespace vernier::sparse
