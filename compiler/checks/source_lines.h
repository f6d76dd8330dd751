// The portable IR has no debug information, so the lines that reports name are kept beside the instructions.
#pragma once

#include <optional>

#include "compiler/support/ir.h"

namespace vernier::compiler {

struct SourceLine {
  StringRef file;
  uint32_t line = 0;
  bool operator==(const SourceLine&) const = default;
};

/// The pass `keep-source-lines`.
/// Expects: portable IR. Without source positions it stays as it is.
/// Leaves: `!vernier.line` on each instruction that touches memory or waits, which outlives the debug information.
void keepSourceLines(Module& module);

/// Line 0 where none was kept.
SourceLine sourceLineOf(const Instruction& instruction);
void setSourceLine(Instruction& instruction, const SourceLine& place);

}  // namespace vernier::compiler
