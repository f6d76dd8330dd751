#include "tests/random_kernels/generator/generator.h"

#include <algorithm>
#include <array>

#include "tests/random_kernels/generator/idioms.h"

namespace vernier::random_kernels {
namespace {

constexpr bool kAllThreads = true;
constexpr bool kAnyThreads = false;

constexpr std::array kIdioms = std::to_array<Idiom>({
    {"shuffle", Scope::Warp, kAnyThreads, shuffleOrVote},
    {"unset-lanes", Scope::Warp, kAllThreads, shuffleFromSetLanes},
    {"aggregated-atomic", Scope::Thread, kAnyThreads, aggregatedAtomic},
    {"volatile-warp", Scope::Warp, kAllThreads, volatileExchange},
    {"plain-warp", Scope::Warp, kAllThreads, plainExchange},
    {"thinned-warp", Scope::Warp, kAnyThreads, exchangeAfterReturns},
    {"barrier", Scope::Block, kAnyThreads, blockExchange},
    {"read-after-barrier", Scope::Block, kAllThreads, readAfterBarrier},
    {"roles", Scope::Block, kAllThreads, warpRoles},
    {"divergent-barrier", Scope::Block, kAnyThreads, seeminglyDivergentBarrier},
    {"flag", Scope::Block, kAllThreads, waitForFlag},
    {"turns", Scope::Warp, kAllThreads, takeTurns},
    {"lock", Scope::Thread, kAnyThreads, takeLock},
    {"local-arrays", Scope::Thread, kAnyThreads, localArrays},
    {"wide", Scope::Thread, kAnyThreads, wideIntegers},
    {"missing-return", Scope::Thread, kAnyThreads, missingReturn},
    {"recursion", Scope::Thread, kAnyThreads, recursion},
});

}  // namespace

std::vector<std::string> idiomNames() {
  std::vector<std::string> names;
  names.reserve(kIdioms.size());
  for (const Idiom& idiom : kIdioms) names.emplace_back(idiom.name);
  return names;
}

Kernel generateKernel(unsigned seed, const std::vector<std::string>& idioms) {
  Draft draft(seed);
  for (const Idiom& idiom : kIdioms) {
    if (std::ranges::count(idioms, idiom.name) != 0) draft.idioms.push_back(&idiom);
  }
  // Compiling is most of a kernel's cost, so most are small.
  const bool isLarge = draft.oneIn(16);
  draft.statementsLeft = isLarge ? 16 : 2 + draft.below(5);
  draft.idiomsLeft = isLarge ? 4 : 2;
  // A few idioms for each kernel meet each other, and themselves, more often than all would.
  while (draft.idioms.size() > 3) draft.idioms.erase(draft.idioms.begin() + draft.below(draft.idioms.size()));

  const Place top;
  Statements body;
  while (draft.statementsLeft > 0) body += randomStatements(draft, top, 1);
  if (draft.idiomsLeft > 0) body += draft.piece(randomIdiom(draft, top));
  return draft.finish(body);
}

}  // namespace vernier::random_kernels
