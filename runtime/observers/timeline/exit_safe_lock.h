#pragma once

#include <atomic>
#include <memory>
#include <thread>

namespace vernier::observers {

/// The recording's lock, of which a process has one. Handlers of SIGINT often call exit, whose own handlers then make
/// calls on a thread that may have been inside. It will never come out, so from then on nobody gets the lock.
class ExitSafeLock {
 public:
  /// False once it is lost.
  bool enter() {
    if (isInside.load(std::memory_order_relaxed)) isLost_ = true;
    isInside.store(true, std::memory_order_relaxed);
    while (!isLost_) {
      if (!isHeld_.exchange(true, std::memory_order_acquire)) return true;
      std::this_thread::yield();
    }
    return false;
  }

  void leave() {
    isHeld_.store(false, std::memory_order_release);
    isInside.store(false, std::memory_order_release);
  }

  /// Does nothing once it is lost.
  void run(auto steps) {
    if (!enter()) return;
    const std::unique_ptr<ExitSafeLock, void (*)(ExitSafeLock*)> held(this, [](ExitSafeLock* lock) { lock->leave(); });
    steps();
  }

 private:
  static inline constinit thread_local std::atomic<bool> isInside = false;
  std::atomic<bool> isHeld_ = false;
  std::atomic<bool> isLost_ = false;
};

}  // namespace vernier::observers
