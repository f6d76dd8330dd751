#include "tests/random_kernels/reference/reference.h"

#include <algorithm>
#include <stdexcept>

#include "tests/random_kernels/reference/block_state.h"
#include "tests/random_kernels/reference/steps.h"

namespace vernier::random_kernels {
namespace {

constexpr unsigned kMostTurns = 1'000'000;

enum class Schedule : uint8_t {
  /// Blocks and warps go in ascending order, and each warp takes one step in its turn.
  Even,
  /// They go in descending order. Warps take one step each after a barrier, and then as many as they can.
  Uneven,
};

class BlockRun {
 public:
  BlockRun(const std::vector<Step>& steps, BlockState& state, unsigned threads)
      : steps_(steps), state_(state), warps_((threads + kWarp - 1) / kWarp), threads_(warps_ * kWarp) {
    for (size_t absent = threads; absent < threads_.size(); ++absent) threads_[absent].position = steps.size();
  }

  void run(Schedule schedule) {
    bool leavingBarrier = false;
    for (unsigned turn = 0; turn < kMostTurns; ++turn) {
      for (unsigned index = 0; index < warps_; ++index) {
        const unsigned warp = schedule == Schedule::Even ? index : warps_ - 1 - index;
        bool moved = advance(warp);
        while (moved && schedule == Schedule::Uneven && !leavingBarrier) moved = advance(warp);
      }
      if (std::ranges::all_of(threads_, [&](const Thread& thread) { return hasExited(thread); })) return;
      leavingBarrier = openBarrier();
    }
    throw std::logic_error("threads that never end");
  }

 private:
  struct Thread {
    size_t position = 0;
    bool standsBack = false;
  };

  Thread& threadAt(unsigned warp, unsigned lane) { return threads_[warp * kWarp + lane]; }
  bool hasExited(const Thread& thread) const { return thread.position == steps_.size(); }

  bool isAtBarrier(const Thread& thread) const {
    const Kind kind = steps_[thread.position].statement->kind;
    return kind == Kind::Barrier || kind == Kind::UnalignedBarrier;
  }

  bool openBarrier() {
    if (!std::ranges::all_of(threads_, [&](const Thread& thread) { return hasExited(thread) || isAtBarrier(thread); }))
      return false;
    for (Thread& thread : threads_) thread.position += hasExited(thread) ? 0 : 1;
    return true;
  }

  /// The mask of the warp operation that a lane is at, or none.
  uint32_t awaitedLanes(unsigned warp, unsigned lane) {
    const Statement& statement = *steps_[threadAt(warp, lane).position].statement;
    if (statement.kind == Kind::SyncWarp) return ~0U;
    if (statement.operands.size() < 2 || !isWarpOperation(statement.operands[1].op)) return 0;
    return state_.valueOf(statement.operands[1].operands[0], {warp}, lane);
  }

  bool canMove(unsigned warp, unsigned lane) {
    const Thread& thread = threadAt(warp, lane);
    if (hasExited(thread) || thread.standsBack || isAtBarrier(thread)) return false;
    const Group awaited{warp, awaitedLanes(warp, lane)};
    for (unsigned other = 0; other < kWarp && awaited.lanes != 0; ++other) {
      const Thread& partner = threadAt(warp, other);
      if (awaited.has(other) && !hasExited(partner) && partner.position != thread.position) return false;
    }
    return true;
  }

  /// Takes one step. If no lane can, those that stood back may try again in the warp's next turn.
  bool advance(unsigned warp) {
    Group group{warp};
    size_t earliest = steps_.size();
    for (unsigned lane = 0; lane < kWarp; ++lane) {
      const size_t position = threadAt(warp, lane).position;
      if (position > earliest || !canMove(warp, lane)) continue;
      group.lanes = (position == earliest ? group.lanes : 0) | 1U << lane;
      earliest = position;
    }
    if (group.lanes == 0) {
      for (unsigned lane = 0; lane < kWarp; ++lane) threadAt(warp, lane).standsBack = false;
      return false;
    }
    take(steps_[earliest], group);
    return true;
  }

  void take(const Step& step, const Group& group) {
    using enum Step::Action;
    if (step.action == Do) state_.execute(*step.statement, group);
    for (unsigned lane = 0; lane < kWarp; ++lane) {
      if (!group.has(lane)) continue;
      const bool goesOn =
          step.action == Do || (step.action == Test && state_.valueOf(step.statement->operands[0], group, lane) != 0);
      Thread& thread = threadAt(group.warp, lane);
      thread = {goesOn ? thread.position + 1 : step.target, step.action == Retry};
    }
  }

  const std::vector<Step>& steps_;
  BlockState& state_;
  unsigned warps_;
  /// Lanes that a partial warp lacks count as exited.
  std::vector<Thread> threads_;
};

Memory runGrid(const Kernel& kernel, Shape shape, Schedule schedule) {
  const std::vector<Step> steps = stepsOf(kernel.body);
  const Words input = inputWords();
  Memory in(input.begin(), input.end());
  Memory out(kernel.outputWords, 0U);
  for (unsigned block = 0; block < kBlocks; ++block) {
    BlockState state(kernel, shape, schedule == Schedule::Even ? block : kBlocks - 1 - block, in, out);
    BlockRun(steps, state, shape.threads()).run(schedule);
  }
  return out;
}

}  // namespace

Words runReference(const Kernel& kernel, Shape shape) {
  const Memory out = runGrid(kernel, shape, Schedule::Even);
  if (out != runGrid(kernel, shape, Schedule::Uneven)) throw std::logic_error("a race");
  Words words;
  for (const std::optional<uint32_t>& word : out) words.push_back(word.value_or(0));
  return words;
}

}  // namespace vernier::random_kernels
