#include "runtime/device/host/wild_pointers.h"

#include <algorithm>
#include <array>
#include <csetjmp>
#include <csignal>
#include <mutex>
#include <utility>

namespace vernier::device::host {
namespace {

using Action = struct sigaction;
using Handler = void (*)(int, siginfo_t*, void*);

struct Guard {
  sigjmp_buf resume;
  const void* volatile address;
};

/// A key and not a thread_local, whose first use in a thread allocates and so has no place in a signal handler.
const pthread_key_t kGuard = [] {
  pthread_key_t key = 0;
  pthread_key_create(&key, nullptr);
  return key;
}();

/// A handler of the application's may pass a signal on to the one that it replaced. So each one that is displaced gets
/// a handler of ours to itself, and the chain has no loop.
constexpr size_t kMostDisplaced = 16;
std::array<Action, kMostDisplaced> displaced;

void passOn(const Action& action, int signal, siginfo_t* info, void* context) {
  const bool wasSent = info->si_code <= 0;
  if (action.sa_handler == SIG_IGN && wasSent) return;
  const bool isDefault = action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN;
  if (isDefault || (action.sa_flags & SA_RESETHAND) != 0) std::signal(signal, SIG_DFL);
  // An access is tried again when this returns.
  if (isDefault && wasSent) raise(signal);
  if (isDefault) return;
  sigset_t mask = action.sa_mask;
  if ((action.sa_flags & SA_NODEFER) == 0) sigaddset(&mask, signal);
  pthread_sigmask(SIG_BLOCK, &mask, nullptr);
  if ((action.sa_flags & SA_SIGINFO) != 0) return action.sa_sigaction(signal, info, context);
  action.sa_handler(signal);
}

template <size_t kIndex>
void onSignal(int signal, siginfo_t* info, void* context) {
  auto* guard = static_cast<Guard*>(pthread_getspecific(kGuard));
  if (guard == nullptr || info->si_code <= 0) return passOn(displaced[kIndex], signal, info, context);
  guard->address = info->si_addr;
  siglongjmp(guard->resume, 1);
}

constexpr auto kHandlers = []<size_t... kIndices>(std::index_sequence<kIndices...>) {
  return std::array<Handler, kMostDisplaced>{onSignal<kIndices>...};
}(std::make_index_sequence<kMostDisplaced>());

/// Returns whether the handler had to be put in.
bool watch(int signal) {
  static size_t used = 0;
  Action current{};
  sigaction(signal, nullptr, &current);
  if (std::ranges::find(kHandlers, current.sa_sigaction) != kHandlers.end()) return false;
  size_t index = 0;
  while (index < used && displaced[index].sa_handler != current.sa_handler) ++index;
  if (index == kMostDisplaced) return false;
  used = std::max(used, index + 1);
  displaced[index] = current;
  Action ours{};
  ours.sa_sigaction = kHandlers[index];
  ours.sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK;
  return sigaction(signal, &ours, nullptr) == 0;
}

}  // namespace

void watchForWildPointers() {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (watch(SIGSEGV)) watch(SIGBUS);
}

std::optional<const void*> catchWildPointer(const std::function<void()>& body) {
  Guard guard;
  if (sigsetjmp(guard.resume, 0) != 0) {
    pthread_setspecific(kGuard, nullptr);
    return guard.address;
  }
  pthread_setspecific(kGuard, &guard);
  body();
  pthread_setspecific(kGuard, nullptr);
  return std::nullopt;
}

void abandonCaughtBody() {
  auto* guard = static_cast<Guard*>(pthread_getspecific(kGuard));
  guard->address = nullptr;
  siglongjmp(guard->resume, 1);
}

}  // namespace vernier::device::host
