// On the general path the lanes of a gang can part: some stop, and wait in the scheduler while the others go on. This
// prepares a thread's code for that.
#pragma once

#include <memory>

#include "compiler/analysis/values/divergence.h"

namespace vernier::compiler {

/// Whether a function that the thread calls has a stop. Only a fiber can wait there.
bool stopsInCallees(Function& thread);

/// A copy of a thread's code, in which each stop has a rank and ends a block.
///
/// Lanes that meet at a stop run on together only if they agree on each value that a gang keeps just once. So whatever
/// parted lanes could have got at different times, and still need at a stop, is made to vary.
class PartingCopy {
 public:
  /// `thread` is in the form that the vectorizer takes, with no wait marked.
  PartingCopy(Function& thread, Gang gang);
  PartingCopy(const PartingCopy&) = delete;
  PartingCopy& operator=(const PartingCopy&) = delete;
  ~PartingCopy() { function_.eraseFromParent(); }

  Function& function() const { return function_; }
  const Divergence& divergence() const { return *divergence_; }

 private:
  Function& function_;
  std::unique_ptr<Divergence> divergence_;
};

/// The blocks whose stops lie on a way from the definition of a value to one of its uses.
SmallVector<const BasicBlock*> stopsBetween(const BasicBlock& definition, ArrayRef<const BasicBlock*> uses);

}  // namespace vernier::compiler
