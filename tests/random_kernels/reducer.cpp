#include "tests/random_kernels/reducer.h"

#include <ranges>

#include "tests/random_kernels/uses.h"

namespace vernier::random_kernels {
namespace {

/// Returns whether the piece was there.
bool erasePiece(Statements& statements, unsigned piece) {
  bool erased = std::erase_if(statements, [&](const Statement& statement) { return statement.piece == piece; }) != 0;
  for (Statement& statement : statements) {
    erased |= erasePiece(statement.body, piece);
    erased |= erasePiece(statement.other, piece);
  }
  return erased;
}

/// What is in no piece, at the top of a kernel, declares a variable or fills an array.
Statements withoutUnusedVariables(const Statements& body) {
  Uses later;
  Statements kept;
  for (const Statement& statement : std::views::reverse(body)) {
    if (statement.piece == 0) {
      const Expression& target = statement.operands[0];
      if (!later.named.contains((target.op == Op::Load ? target.operands[0] : target).number)) continue;
    }
    later.add(Statements{statement});
    kept.insert(kept.begin(), statement);
  }
  return kept;
}

}  // namespace

Kernel reduce(Kernel kernel, const std::function<bool(const Kernel&)>& fails) {
  for (const Shape shape : std::vector(kernel.shapes)) {
    Kernel smaller = kernel;
    smaller.shapes = {shape};
    if (kernel.shapes.size() > 1 && fails(smaller)) kernel = smaller;
  }
  for (unsigned piece = kernel.pieces; piece > 0; --piece) {
    Kernel smaller = kernel;
    if (!erasePiece(smaller.body, piece)) continue;
    smaller.body = withoutUnusedVariables(smaller.body);
    if (fails(smaller)) kernel = smaller;
  }
  return kernel;
}

}  // namespace vernier::random_kernels
