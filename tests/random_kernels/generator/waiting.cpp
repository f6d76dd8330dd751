// Loops in which a thread waits for another, of its own warp or of a different one.

#include "tests/random_kernels/generator/idioms.h"

namespace vernier::random_kernels {
namespace {

/// How a word is read again in each round, and written so that those reads see it.
enum class Access : uint8_t { Volatile, Atomic, Fenced };

Statement fence(Draft& draft) { return {draft.oneIn(3) ? Kind::DeviceFence : Kind::BlockFence}; }

Expression poll(Draft& draft, const Expression& word, Access access) {
  if (access != Access::Atomic) return at(word, 0);
  return draft.pick({atomic(Op::AtomicAdd, word, {0}), atomic(Op::AtomicOr, word, {0}),
                     atomic(Op::AtomicCompareAndSwap, word, {~0U, ~0U})});
}

Statement signal(const Expression& word, Access access, const Expression& value) {
  return access == Access::Atomic ? evaluate(atomic(Op::AtomicExchange, word, {value})) : assign(at(word, 0), value);
}

/// One of the ways to write `while (seen != wanted) pause;`. Only a thread that waits for another warp may give up.
Statements waitUntil(Draft& draft, const Expression& seen, const Expression& wanted, Statements pause, bool mayGiveUp) {
  if (draft.oneIn(4)) pause += Statement{Kind::Sleep};
  Statements loop;
  switch (draft.below(mayGiveUp ? 5 : 4)) {
    case 0: loop = {{Kind::WaitingLoop, {1}, pause += when(seen == wanted, {{Kind::Break}})}}; break;
    case 1: {
      const Expression last = draft.fresh("last");
      const Statement look = assign(last, seen);
      loop = {declare(last, ~0U),
              {Kind::WaitingLoop, {last != wanted}, pause += draft.oneIn(2) ? inHelper(draft, {look}) : look}};
      break;
    }
    case 4: {
      const Expression tries = draft.fresh("tries");
      loop = {declare(tries, 0), {Kind::WaitingLoop, {tries < 200'000 && seen != wanted}, pause, {addTo(tries, 1)}}};
      break;
    }
    default: loop = {{Kind::WaitingLoop, {seen != wanted}, pause}};
  }
  return draft.oneIn(4) ? Statements{inHelper(draft, loop)} : loop;
}

Statements waitForWord(Draft& draft, const Expression& word, Access access, const Expression& wanted, bool mayGiveUp) {
  const Statements pause = access == Access::Fenced ? Statements{fence(draft)} : Statements{};
  Statements statements = waitUntil(draft, poll(draft, word, access), wanted, pause, mayGiveUp);
  return statements += fence(draft);
}

/// A warp that waits for itself goes round thousands of times before it parts, which is slow on the simulator.
bool allWarpsTakePart(Draft& draft) { return draft.oneIn(4); }

Access anyAccess(Draft& draft, bool betweenWarps) { return static_cast<Access>(draft.below(betweenWarps ? 3 : 2)); }
Type pointerFor(Access access) { return access == Access::Volatile ? Type::VolatilePointer : Type::Pointer; }

}  // namespace

Statements waitForFlag(Draft& draft, const Place& place) {
  const bool betweenWarps = !draft.oneIn(3);
  const Access access = anyAccess(draft, betweenWarps);
  const Expression flag = draft.anyArray(pointerFor(access), 1);
  const Expression message = at(draft.anyArray(Type::Pointer, 1), 0);
  const Expression sender = draft.pick({0, draft.size - 1, draft.size / 2});

  const bool wholeWarpsWait = draft.oneIn(2);
  Expression elsewhere = betweenWarps ? draft.warp != sender / kWarp : draft.t != sender;
  if (!betweenWarps && !allWarpsTakePart(draft)) elsewhere = elsewhere && draft.warp == sender / kWarp;
  const Expression waits = wholeWarpsWait ? elsewhere : elsewhere && draft.lane == draft.below(3);
  Statements receive = waitForWord(draft, flag, access, 1, betweenWarps);
  receive += addTo(draft.variable(), message);
  const Statements send{assign(message, draft.value(Scope::Thread, place)), fence(draft), signal(flag, access, 1)};
  // The lanes of a warp that all poll one word with a load see the same, and so stay together.
  draft.lanesMayBeApart |= !betweenWarps || !wholeWarpsWait || access == Access::Atomic;

  Statements statements = place.counter ? Statements{{Kind::Barrier}} : Statements{};
  statements += {when(draft.t == 0, {assign(at(flag, 0), 0)}), {Kind::Barrier}};
  switch (draft.below(3)) {
    case 0: return statements += when(waits, receive, {when(draft.t == sender, send)});
    case 1: return statements += {when(waits, receive), when(draft.t == sender, send)};
    default: return statements += when(draft.t == sender, send, {when(waits, receive)});
  }
}

/// The warps of a block, or some lanes of a warp, change a word one after another, from the first or from the last.
Statements takeTurns(Draft& draft, const Place& place) {
  const bool betweenWarps = place.scope == Scope::Block && draft.oneIn(2);
  const Access access = anyAccess(draft, betweenWarps);
  const Expression team = betweenWarps ? 0 : draft.warp;
  const Expression turn = draft.anyArray(pointerFor(access), kLargestBlock / kWarp) + team;
  const Expression chain = at(draft.globalArray(Type::VolatilePointer, kLargestBlock / kWarp), team);
  const unsigned spacing = betweenWarps ? kWarp : draft.pick<unsigned>({4, 8, 16});
  const Expression index = betweenWarps ? draft.t : draft.lane;
  const Expression last = ((betweenWarps ? draft.size : draft.lanes) - 1) / spacing;
  const Expression mine = draft.oneIn(3) ? index / spacing : last - index / spacing;

  const Expression v = draft.variable();
  Statements play = waitForWord(draft, turn, access, mine, betweenWarps);
  play += {assign(v, v + chain * 3), assign(chain, v), fence(draft), signal(turn, access, mine + 1)};
  draft.lanesMayBeApart = true;

  Expression plays = index % spacing == 0;
  if (!betweenWarps && !allWarpsTakePart(draft)) plays = plays && draft.g - draft.lane == draft.below(2) * kWarp;
  const Statement meet{betweenWarps ? Kind::Barrier : Kind::SyncWarp};
  Statements statements = place.counter ? Statements{meet} : Statements{};
  return statements += {when(index == 0, {assign(at(turn, 0), 0)}), meet, when(plays, play)};
}

/// The lock guards a sum, which is the same in any order.
Statements takeLock(Draft& draft, const Place& place) {
  const bool forGrid = draft.oneIn(3);
  const bool isShared = !forGrid && place.scope == Scope::Block && draft.oneIn(2);
  const auto words = [&] { return forGrid ? draft.gridArray(1) : draft.globalArray(Type::Pointer, 1); };
  const Expression lock = isShared ? draft.sharedArray(Type::Pointer, 1) : words();
  const Expression sum = at(cast(Type::VolatilePointer, words()), 0);
  const Statement order{forGrid ? Kind::DeviceFence : Kind::BlockFence};
  const Expression attempt =
      draft.pick({atomic(Op::AtomicCompareAndSwap, lock, {0, 1}), atomic(Op::AtomicExchange, lock, {1})});
  Statements guarded{order, addTo(sum, draft.value(Scope::Thread, place)), order, signal(lock, Access::Atomic, 0)};

  Statements locked;
  if (draft.oneIn(3)) {
    const Expression done = draft.fresh("done");
    locked = {declare(done, 0), {Kind::WaitingLoop, {done == 0}, {when(attempt == 0, guarded += assign(done, 1))}}};
  } else {
    locked = waitUntil(draft, attempt, 0, {}, false);
    locked += guarded;
  }
  draft.lanesMayBeApart = true;

  Statements statements;
  if (isShared) statements = {{Kind::Barrier}, assign(at(lock, 0), 0), {Kind::Barrier}};
  return statements += when(draft.lane % draft.pick<unsigned>({3, 8, 32}) == 0, locked);
}

}  // namespace vernier::random_kernels
