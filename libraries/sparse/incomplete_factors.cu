#include "libraries/sparse/incomplete_factors.h"

#include <cstring>

#include "libraries/sparse/dependency_order.h"
#include "libraries/sparse/elements.h"

namespace vernier::sparse {
namespace {

constexpr int64_t kAbsent = -1;

/// The entry in a column, among the entries [begin, end) of one row.
__device__ int64_t findEntry(const Pattern& rows, int64_t begin, int64_t end, int64_t column) {
  const int64_t entry = firstWithout(begin, end, [&](int64_t at) { return rows.minor[at] < column; });
  return entry < end && rows.minor[entry] == column ? entry : kAbsent;
}

__device__ int64_t findDiagonal(const Pattern& rows, int64_t row) {
  return findEntry(rows, rows.start(row), rows.start(row + 1), row);
}

template <typename T>
struct LuRow {
  Pattern rows;
  T* values;
  PivotNote pivot;
  bool boosts;
  Scalar<double> tolerance;
  Scalar<T> boost;

  __device__ void operator()(int64_t row, int64_t /*system*/) const {
    const int64_t end = rows.start(row + 1);
    int64_t entry = rows.start(row);
    for (; entry < end && rows.minor[entry] < row; ++entry) eliminate(entry, end);
    const bool hasDiagonal = entry < end && rows.minor[entry] == row;
    if (hasDiagonal && boosts && magnitude(values[entry]) <= tolerance.get()) values[entry] = boost.get();
    if (!hasDiagonal || isZero(values[entry])) pivot.note(rows, row);
  }

  /// Subtracts the multiple of an earlier row that clears `entry`, wherever this row has room for it.
  __device__ void eliminate(int64_t entry, int64_t end) const {
    const int64_t earlier = rows.minor[entry];
    const int64_t diagonal = findDiagonal(rows, earlier);
    if (diagonal == kAbsent) return;
    const T factor = values[entry] / values[diagonal];
    values[entry] = factor;
    const int64_t earlierEnd = rows.start(earlier + 1);
    for (int64_t above = diagonal + 1; above < earlierEnd; ++above) {
      const int64_t target = findEntry(rows, entry + 1, end, rows.minor[above]);
      if (target != kAbsent) values[target] -= factor * values[above];
    }
  }
};

/// Reads and writes only the lower triangle.
template <typename T>
struct CholeskyRow {
  Pattern rows;
  T* values;
  PivotNote pivot;

  __device__ void operator()(int64_t row, int64_t /*system*/) const {
    const int64_t begin = rows.start(row);
    const int64_t end = rows.start(row + 1);
    Real<T> squares = 0;
    int64_t entry = begin;
    for (; entry < end && rows.minor[entry] < row; ++entry) {
      solveFor(entry, begin);
      squares += realPart(values[entry] * conjugate(values[entry]));
    }
    if (entry == end || rows.minor[entry] != row) return pivot.note(rows, row);
    const Real<T> rest = realPart(values[entry]) - squares;
    if (!(rest > 0)) pivot.note(rows, row);
    values[entry] = number<T>(std::sqrt(rest));
  }

  __device__ void solveFor(int64_t entry, int64_t begin) const {
    const int64_t earlier = rows.minor[entry];
    const int64_t diagonal = findDiagonal(rows, earlier);
    if (diagonal == kAbsent) return;
    T rest = values[entry];
    for (int64_t above = rows.start(earlier); above < diagonal; ++above) {
      const int64_t own = findEntry(rows, begin, entry, rows.minor[above]);
      if (own != kAbsent) rest -= values[own] * conjugate(values[above]);
    }
    values[entry] = rest / realPart(values[diagonal]);
  }
};

template <typename T>
Scalar<T> boostValue(const Boost& boost) {
  Scalar<T> scalar{T{}, static_cast<const T*>(boost.valueOnDevice)};
  std::memcpy(&scalar.value, &boost.value, sizeof(T));
  return scalar;
}

/// `makeWork` is given the values in their type, and the note for pivots.
template <typename MakeWork>
Status factor(cusparseHandle_t handle, const Pattern& rows, void* values, cudaDataType type, const PivotInfo& info,
              void* buffer, MakeWork makeWork) {
  const Session session = TRY(sessionOf(handle));
  TRY(checkArray("the array of values", values, rows.entries));
  TRY(checkArray("pBuffer", buffer, rows.lines));
  const PivotNote pivot = TRY(info.startRun(session.stream, rows));
  Workspace workspace(buffer);
  const Progress progress(workspace, rows.lines);
  return withType(type, [&]<typename T>(T) {
    return inDependencyOrder(session.stream, {rows}, progress, makeWork(static_cast<T*>(values), pivot));
  });
}

}  // namespace

Status setBoost(cusparseHandle_t handle, csrilu02Info_t info, bool enabled, const double* tolerance, const void* value,
                cudaDataType type) {
  const Session session = TRY(sessionOf(handle));
  const auto found = TRY(LuInfos::find(info, "info"));
  Boost boost;
  if (enabled) {
    TRY(checkArray("tol", tolerance));
    TRY(checkArray("boost_val", value));
    boost.enabled = true;
    boost.tolerance = session.scalar<double>(tolerance);
    if (session.scalarsAreOnDevice()) {
      boost.valueOnDevice = value;
    } else {
      std::memcpy(&boost.value, value, elementKind(type).bytes);
    }
  }
  found->boost = boost;
  return {};
}

Result<size_t> factorBytes(cusparseHandle_t handle, int rows, int entries) {
  TRY(sessionOf(handle));
  TRY(checkSize("m", rows));
  TRY(checkSize("nnz", entries));
  return bytesOf<Progress>(rows);
}

Status analyseFactors(cusparseHandle_t handle, const Pattern& rows, PivotInfo& info) {
  return info.analyse(TRY(sessionOf(handle)).stream, rows, true);
}

Status factorLu(cusparseHandle_t handle, const Pattern& rows, void* values, cudaDataType type, const LuInfo& info,
                void* buffer) {
  return factor(handle, rows, values, type, info, buffer, [&]<typename T>(T* typed, PivotNote pivot) {
    return LuRow<T>{rows, typed, pivot, info.boost.enabled, info.boost.tolerance, boostValue<T>(info.boost)};
  });
}

Status factorCholesky(cusparseHandle_t handle, const Pattern& rows, void* values, cudaDataType type,
                      const CholeskyInfo& info, void* buffer) {
  return factor(handle, rows, values, type, info, buffer,
                [&]<typename T>(T* typed, PivotNote pivot) { return CholeskyRow<T>{rows, typed, pivot}; });
}

}  // namespace vernier::sparse
