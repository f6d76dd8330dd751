// How the CPU runs a kernel that has been compiled with compute-sanitizer's checks.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "common/abi/checks.h"
#include "common/abi/host_abi.h"

namespace vernier::device {

/// What a checker gets of the runner whose blocks it checks. It all lives as long as the launch.
struct CheckedRunner {
  const abi::BlockContext& context;
  std::span<const char> parameters;
  /// Ends the launch with cudaErrorIllegalAddress, and does not return. It unwinds nothing.
  std::function<void()> abandon;
};

/// Checks the blocks that one runner runs of one launch, on that runner's thread.
class BlockChecks : public abi::CheckServices {
 public:
  virtual ~BlockChecks() = default;
  virtual void beginBlock() {}
  virtual void endBlock() {}
  /// The threads that are left all wait for each other.
  virtual void onDeadlock() {}
};

/// Any thread may call it.
class LaunchChecks {
 public:
  virtual std::unique_ptr<BlockChecks> checksFor(const CheckedRunner& runner) = 0;

 protected:
  ~LaunchChecks() = default;
};

}  // namespace vernier::device
