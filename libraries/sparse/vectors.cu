#include "libraries/sparse/vectors.h"

#include "libraries/sparse/elements.h"
#include "libraries/sparse/for_each.h"
#include "libraries/sparse/ordering.h"
#include "libraries/sparse/products.h"

namespace vernier::sparse {
namespace {

struct Operands {
  Session session;
  SparseVector x;
  DenseView y;
};

Result<Operands> operandsOf(cusparseHandle_t handle, cusparseConstSpVecDescr_t vecX, cusparseConstDnVecDescr_t vecY) {
  const Session session = TRY(sessionOf(handle));
  const SparseVector x = *TRY(SparseVectors::find(vecX, "vecX"));
  const DenseView y = TRY(denseOperand("vecY", vecY));
  TRY(checkEqual("the size of vecX", x.size, "that of vecY", y.rows));
  TRY(checkType("vecX", x.type, "that of vecY", y.type));
  TRY(checkArray("the array of indices of vecX", x.indices.data, x.entries));
  TRY(checkArray("the array of values of vecX", x.values, x.entries));
  TRY(checkArrays("vecY", y));
  return Operands{session, x, y};
}

template <typename T>
Status addScaled(cudaStream_t stream, Scalar<T> alpha, SparseVector x, DenseView y) {
  return forEach(stream, x.entries, [=] __device__(int64_t entry) {
    y.at<T>(x.indices[entry], 0) += alpha.get() * static_cast<const T*>(x.values)[entry];
  });
}

template <typename T>
Status rotatePairs(cudaStream_t stream, Scalar<T> cosine, Scalar<T> sine, SparseVector x, DenseView y) {
  return forEach(stream, x.entries, [=] __device__(int64_t entry) {
    T& sparse = static_cast<T*>(x.values)[entry];
    T& dense = y.at<T>(x.indices[entry], 0);
    const T turned = cosine.get() * sparse + sine.get() * dense;
    dense = cosine.get() * dense - sine.get() * sparse;
    sparse = turned;
  });
}

/// A dot product is summed in rounds, each of which leaves one number for every `kTerms`. So it repeats exactly.
struct DotLayout {
  static constexpr int64_t kTerms = 64;

  static int64_t sumsOf(int64_t count) { return std::max<int64_t>(divideRoundingUp(count, kTerms), 1); }

  DotLayout(Workspace& workspace, int64_t entries, cudaDataType type)
      : sums(workspace.bytes(sumsOf(entries) * elementKind(type).bytes)) {}

  void* sums;
};

template <typename T>
Status sumProducts(cudaStream_t stream, SparseVector x, DenseView y, bool conjugates, T* sums) {
  int64_t count = DotLayout::sumsOf(x.entries);
  TRY(forEach(stream, count, [=] __device__(int64_t first) {
    T sum{};
    for (int64_t entry = first; entry < x.entries; entry += count) {
      sum += conjugateIf(conjugates, static_cast<const T*>(x.values)[entry]) * y.at<T>(x.indices[entry], 0);
    }
    sums[first] = sum;
  }));
  for (; count > 1; count = DotLayout::sumsOf(count)) {
    const int64_t left = DotLayout::sumsOf(count);
    TRY(forEach(stream, left, [=] __device__(int64_t first) {
      T sum{};
      for (int64_t at = first; at < count; at += left) sum += sums[at];
      sums[first] = sum;
    }));
  }
  return {};
}

}  // namespace

Status axpby(cusparseHandle_t handle, const void* alpha, cusparseConstSpVecDescr_t vecX, const void* beta,
             cusparseDnVecDescr_t vecY) {
  const Operands given = TRY(operandsOf(handle, vecX, vecY));
  TRY(scaleDense(given.session, beta, given.y));
  return withType(given.y.type, [&]<typename T>(T) {
    return addScaled(given.session.stream, given.session.scalar<T>(alpha), given.x, given.y);
  });
}

Status gather(cusparseHandle_t handle, cusparseConstDnVecDescr_t vecY, cusparseSpVecDescr_t vecX) {
  const auto [session, x, y] = TRY(operandsOf(handle, vecX, vecY));
  return moveElements(session.stream, x.entries, elementKind(x.type).bytes, y.values, x.indices, x.values);
}

Status scatter(cusparseHandle_t handle, cusparseConstSpVecDescr_t vecX, cusparseDnVecDescr_t vecY) {
  const auto [session, x, y] = TRY(operandsOf(handle, vecX, vecY));
  return moveElements(session.stream, x.entries, elementKind(x.type).bytes, x.values, {}, y.values, x.indices);
}

Status moveByIndex(cusparseHandle_t handle, bool scatters, int nnz, int elementBytes, const void* from, void* to,
                   const int* xInd, cusparseIndexBase_t idxBase) {
  const Session session = TRY(sessionOf(handle));
  TRY(checkSize("nnz", nnz));
  TRY(checkBase(idxBase));
  TRY(checkArray("xInd", xInd, nnz));
  TRY(checkArray(scatters ? "xVal" : "y", from, nnz));
  TRY(checkArray(scatters ? "y" : "xVal", to, nnz));
  const Indices places = Indices::of(xInd, idxBase);
  return moveElements(session.stream, nnz, elementBytes, from, scatters ? Indices() : places, to,
                      scatters ? places : Indices());
}

Status rotate(cusparseHandle_t handle, const void* cosine, const void* sine, cusparseSpVecDescr_t vecX,
              cusparseDnVecDescr_t vecY) {
  const Operands given = TRY(operandsOf(handle, vecX, vecY));
  const Session& session = given.session;
  return withType(given.y.type, [&]<typename T>(T) {
    return rotatePairs(session.stream, session.scalar<T>(cosine), session.scalar<T>(sine), given.x, given.y);
  });
}

Result<size_t> dotBytes(cusparseHandle_t handle, cusparseConstSpVecDescr_t vecX, cudaDataType computeType) {
  TRY(sessionOf(handle));
  return bytesOf<DotLayout>(TRY(SparseVectors::find(vecX, "vecX"))->entries, computeType);
}

Status dot(cusparseHandle_t handle, cusparseOperation_t opX, cusparseConstSpVecDescr_t vecX,
           cusparseConstDnVecDescr_t vecY, void* result, cudaDataType computeType, void* buffer) {
  const Operands given = TRY(operandsOf(handle, vecX, vecY));
  TRY(checkChoice("opX", opX, CUSPARSE_OPERATION_NON_TRANSPOSE, CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE));
  TRY(checkType("vecX", given.x.type, "computeType", computeType));
  cudaStream_t stream = given.session.stream;
  Workspace workspace(buffer);
  const DotLayout layout(workspace, given.x.entries, computeType);
  TRY(withType(computeType, [&]<typename T>(T) {
    return sumProducts(stream, given.x, given.y, opX == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE,
                       static_cast<T*>(layout.sums));
  }));
  TRY(checked(cudaMemcpyAsync(result, layout.sums, elementKind(computeType).bytes, cudaMemcpyDefault, stream)));
  if (given.session.scalarsAreOnDevice()) return {};
  // In a graph, each launch writes the host's result.
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  TRY(checked(cudaStreamIsCapturing(stream, &capture)));
  return capture != cudaStreamCaptureStatusNone ? Status() : checked(cudaStreamSynchronize(stream));
}

}  // namespace vernier::sparse
