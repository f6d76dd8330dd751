#include "libraries/blas_lt/matmul.h"

#include <algorithm>

#include "common/arithmetic.h"
#include "libraries/blas_lt/multiply.h"
#include "libraries/support/argument_checks.h"
#include "libraries/support/scratch.h"

namespace vernier::blas_lt {
namespace {

constexpr size_t kAlignment = 256;
/// Sums that cannot be in D are made a part at a time. Fewer columns than these would be slow, more bytes no faster.
constexpr int64_t kFewestColumns = 64;
constexpr size_t kUsualSumBytes = size_t{16} << 20;

/// Whether cuBLAS cannot read it as an operand of a column-major result. It conjugates only what it transposes.
bool needsCopy(const View& view) { return view.isTiled() || (view.isConjugated && view.isColumnMajor()); }

/// A result that is in rows is computed as its transpose, which turns the operands too.
bool needsCopyEitherWay(const View& view) { return view.isTiled() || view.isConjugated; }

size_t copyBytes(const View& view) {
  return roundUp(view.rows * view.columns * view.batches * elementBytes(view.type), kAlignment);
}

size_t columnBytes(const Problem& problem) { return problem.d.rows * elementBytes(problem.types.sum); }

struct Room {
  size_t least = 0;
  size_t most = 0;
};

Room roomForSums(const Problem& problem) {
  const size_t least = columnBytes(problem) * std::min(problem.d.columns, kFewestColumns);
  const size_t all = columnBytes(problem) * problem.d.columns * problem.d.batches;
  return {least, std::max(least, std::min(all, kUsualSumBytes))};
}

/// Where the product of A and B goes first.
enum class Route : uint8_t {
  /// Into D, scaled and added to C by cuBLAS.
  Scaled,
  /// Into D, as it is.
  SumsInD,
  SumsInWorkspace
};

Route routeOf(const Problem& problem, bool readsC, bool cIsD) {
  const bool holdsSums = problem.d.type == problem.types.sum;
  if (problem.d.isTiled()) return Route::SumsInWorkspace;
  // An epilogue must not start from what has been rounded to a narrow D.
  if (problem.settings.pointerMode <= CUBLASLT_POINTER_MODE_DEVICE && problem.settings.scale == problem.types.scale &&
      (!readsC || cIsD) && (holdsSums || !problem.epilogue.changesD())) {
    return Route::Scaled;
  }
  return holdsSums && !(readsC && cIsD) ? Route::SumsInD : Route::SumsInWorkspace;
}

class Run {
 public:
  Run(const Problem& problem, const Operands& operands, const Blend& finish, cudaStream_t stream)
      : problem_(problem),
        operands_(operands),
        finish_(finish),
        stream_(stream),
        a_(problem.a.at(operands.a)),
        b_(problem.b.at(operands.b)) {}

  Status inWorkspace(Workspace workspace) {
    const Route route = routeOf(problem_, finish_.y.start != nullptr, finish_.y == finish_.out);
    const bool turns = route != Route::SumsInWorkspace && !finish_.out.isColumnMajor();
    const auto bytesFor = [&](const View& view) {
      return needsCopy(turns ? view.transposed() : view) ? copyBytes(view) : 0;
    };
    const size_t bytesOfA = bytesFor(a_);
    const size_t copies = bytesOfA + bytesFor(b_);
    const Room sums = route == Route::SumsInWorkspace ? roomForSums(problem_) : Room{};
    Scratch<char> borrowed;
    if (workspace.bytes < copies + sums.least) {
      borrowed = TRY(allocateScratch<char>(copies + sums.most, stream_));
      workspace = {borrowed.get(), copies + sums.most};
    }
    auto* memory = static_cast<char*>(workspace.memory);
    if (bytesOfA != 0) a_ = TRY(copied(a_, memory));
    if (copies != bytesOfA) b_ = TRY(copied(b_, memory + bytesOfA));
    if (route == Route::Scaled) return scaled();
    if (route == Route::SumsInD) return throughSums(finish_.out, wholeOf(finish_.out));
    return inParts(memory + copies, static_cast<int64_t>((workspace.bytes - copies) / columnBytes(problem_)));
  }

 private:
  /// In plain columns.
  Result<View> copied(const View& view, void* memory) {
    const int64_t stride = view.batches == 1 ? 0 : view.rows * view.columns;
    const View copy{memory, view.type, view.rows, view.columns, view.rows, view.batches, stride};
    TRY(blend(stream_, problem_.types.sum, {.out = copy, .x = view}, wholeOf(copy)));
    return copy;
  }

  Status scaled() {
    const auto mode = static_cast<cublasPointerMode_t>(problem_.settings.pointerMode);
    TRY(multiply(stream_, a_, b_, finish_.out, problem_.settings.compute, operands_.alpha, operands_.beta, mode));
    if (!problem_.epilogue.changesD()) return {};
    Blend rest = finish_;
    rest.alpha = kOne;
    rest.x = rest.out;
    rest.y = {};
    return blend(stream_, problem_.settings.scale, rest, wholeOf(rest.out));
  }

  Status throughSums(const View& sums, Part part) {
    const auto from = [&](View view, int64_t column) {
      return view.at(static_cast<char*>(view.start) + view.index(part.firstBatch, 0, column) * elementBytes(view.type));
    };
    cublasComputeType_t compute = problem_.settings.compute;
    if (problem_.types.compute == CUBLAS_COMPUTE_16F) {
      compute = isPedantic(compute) ? CUBLAS_COMPUTE_32F_PEDANTIC : CUBLAS_COMPUTE_32F;
    }
    Blend job = finish_;
    if (!job.alpha.isKnownZero()) {
      TRY(withArithmetic(sums.type, [&]<typename T>(T zero) {
        const T one = number<T>(1);
        return multiply(stream_, from(a_, 0), from(b_, part.firstColumn), sums, compute, &one, &zero,
                        CUBLAS_POINTER_MODE_HOST);
      }));
      job.x = sums;
    }
    return blend(stream_, problem_.settings.scale, job, part);
  }

  Status inParts(void* memory, int64_t roomInColumns) {
    const View& d = problem_.d;
    const int64_t columns = std::min(d.columns, roomInColumns);
    const int64_t batches = roomInColumns / columns;
    for (int64_t batch = 0; batch < d.batches; batch += batches) {
      for (int64_t column = 0; column < d.columns; column += columns) {
        const Part part{batch, std::min(batches, d.batches - batch), column, std::min(columns, d.columns - column)};
        TRY(throughSums({memory, problem_.types.sum, d.rows, part.columns, d.rows, part.batches, d.rows * columns},
                        part));
      }
    }
    return {};
  }

  const Problem& problem_;
  const Operands& operands_;
  const Blend& finish_;
  cudaStream_t stream_;
  View a_;
  View b_;
};

Status sumBiasGradient(const Problem& problem, const Operands& operands, cudaStream_t stream) {
  const auto sum = [&](const View& matrix) { return sumRows(stream, matrix, problem.d.batches, problem.bias); };
  switch (problem.epilogue.bias) {
    case Bias::GradientOfA: return sum(problem.a.at(operands.a));
    case Bias::GradientOfB: return sum(problem.b.at(operands.b).transposed());
    case Bias::GradientOfD: return sum(problem.d.at(operands.d));
    default: return {};
  }
}

}  // namespace

size_t workspaceBytes(const Problem& problem, size_t limit) {
  size_t copies = 0;
  for (const View& view : {problem.a, problem.b}) copies += needsCopyEitherWay(view) ? copyBytes(view) : 0;
  const bool mayNeedSums =
      routeOf(problem, true, true) == Route::SumsInWorkspace || routeOf(problem, true, false) == Route::SumsInWorkspace;
  const Room sums = mayNeedSums ? roomForSums(problem) : Room{};
  return limit < copies + sums.least ? 0 : std::min(limit, copies + sums.most);
}

Status matmul(const Descriptors& descriptors, const Operands& operands, const cublasLtMatmulAlgo_t* algorithm,
              Workspace workspace, cudaStream_t stream) {
  const Problem problem = TRY(problemOf(descriptors));
  const Matmul& settings = problem.settings;
  if (algorithm != nullptr) TRY(readDescriptor<Algorithm>(algorithm, "algo"));
  TRY(checkPointer("workspace", workspace.memory, workspace.bytes != 0));
  if (reinterpret_cast<uintptr_t>(workspace.memory) % sizeof(cuDoubleComplex) != 0) {
    return fail(Failure::InvalidValue, "workspace is {}, which is not aligned to 16 bytes", workspace.memory);
  }
  if (problem.d.rows == 0 || problem.d.columns == 0 || problem.d.batches == 0) return {};

  const auto [alpha, beta] =
      TRY(factorsOf(settings.pointerMode, settings.scale, operands.alpha, operands.beta, settings.alphaStride));
  TRY(checkPointer("A", operands.a, problem.a.columns != 0));
  TRY(checkPointer("B", operands.b, problem.a.columns != 0));
  TRY(checkPointer("C", operands.c, beta.onDevice == nullptr && !beta.isKnownZero()));
  TRY(checkPointer("D", operands.d));
  TRY(checkPointer("BIAS_POINTER", settings.bias, problem.epilogue.bias != Bias::None));
  TRY(checkPointer("EPILOGUE_AUX_POINTER", settings.auxiliary, problem.epilogue.hasAuxiliary));
  const Blend finish{.out = problem.d.at(operands.d),
                     .alpha = alpha,
                     .beta = beta,
                     .y = problem.c.at(beta.isKnownZero() ? nullptr : operands.c),
                     .bias = problem.epilogue.bias == Bias::Added ? problem.bias : View{},
                     .activation = problem.epilogue.activation,
                     .auxiliary = problem.auxiliary};
  if (finish.y.start == operands.d && finish.y != finish.out) {
    return fail(Failure::InvalidValue, "C is D, and Cdesc differs from Ddesc");
  }
  TRY(Run(problem, operands, finish, stream).inWorkspace(workspace));
  return sumBiasGradient(problem, operands, stream);
}

}  // namespace vernier::blas_lt
