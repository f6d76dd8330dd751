// Converged lanes pass values through memory, with no __syncwarp. Each instance has an array of its own.

#include "tests/random_kernels/generator/idioms.h"

namespace vernier::random_kernels {
namespace {

/// Each lane fills its slot, and the warp may part and meet again before anyone reads.
Statements fill(Draft& draft, const Place& place, const Expression& slots) {
  const auto store = [&] { return assign(at(slots, draft.t), draft.value(Scope::Thread, place)); };
  Statements statements{store()};
  if (slots.type == Type::VolatilePointer && draft.oneIn(3))
    statements = {when(draft.condition(Scope::Thread, place), {store()}, {plainStatement(draft, place), store()})};
  if (draft.oneIn(3)) statements += randomStatements(draft, place.enclosed(Scope::Warp), 1);
  return statements;
}

Statements readByFirstLane(Draft& draft, const Expression& slots) {
  const Expression i = draft.fresh("i");
  const Expression sum = draft.pick({draft.variable(), draft.ownWord()});
  const Expression count = binary(Op::Min, draft.lanes, draft.n * 7);
  return {when(draft.lane == 0, countTo(i, count, {addTo(sum, at(slots, draft.base + i))}))};
}

Statements reduce(Draft& draft, const Expression& slots) {
  Statements steps;
  const unsigned half = draft.pick<unsigned>({4, 16});
  for (unsigned step = half; step > 0; step /= 2) steps += addTo(at(slots, draft.t), at(slots, draft.t + step));
  return {when(draft.lane < half, steps), addTo(draft.variable(), at(slots, draft.base))};
}

Statements scan(Draft& draft, const Expression& slots) {
  const Expression step = draft.fresh("step");
  const Statement add = when(step < draft.lane + 1, {addTo(at(slots, draft.t), at(slots, draft.t - step))});
  return {declare(step, 1),
          {Kind::Loop, {step < draft.pick({8, draft.n * 6})}, {add}, {addTo(step, step)}},
          addTo(draft.variable(), at(slots, draft.t))};
}

/// The loop's end depends on a volatile read, though it waits for nobody.
Statements refillWindow(Draft& draft, const Expression& slots) {
  const Expression round = draft.fresh("round");
  const Expression last = at(slots, draft.base + draft.lanes - 1);
  const Statement refill = assign(at(slots, draft.t), at(draft.in, draft.g + round * kWarp));
  return {declare(round, 0),
          {Kind::Loop, {last % 4 != 0 && round < 3}, {refill}, {addTo(round, 1)}},
          addTo(draft.variable(), at(slots, draft.partner()) + round)};
}

Statements broadcast(Draft& draft, const Place& place) {
  const Expression slot = at(draft.anyArray(Type::VolatilePointer, kLargestBlock / kWarp), draft.warp);
  const Expression leader = draft.pick({0, draft.lanes - 1, draft.value(Scope::Warp, place) % draft.lanes});
  return {when(draft.lane == leader, {assign(slot, draft.value(Scope::Thread, place))}), addTo(draft.variable(), slot)};
}

/// Only lanes on the same side of a branch exchange.
Statements exchangeWithinBranch(Draft& draft, const Place& place, const Expression& slots) {
  const auto side = [&] {
    return Statements{assign(at(slots, draft.t), draft.value(Scope::Thread, place)),
                      addTo(draft.variable(), at(slots, draft.t ^ (2 + 2 * draft.below(15))))};
  };
  return {when(draft.lane % 2 == 0, side(), draft.oneIn(2) ? side() : Statements{})};
}

}  // namespace

Statements volatileExchange(Draft& draft, const Place& place) {
  const unsigned form = draft.below(draft.hasPartialWarps ? 6 : 9);
  if (form == 0) return broadcast(draft, place);
  const Expression slots = draft.anyArray(Type::VolatilePointer);
  if (form == 6) return exchangeWithinBranch(draft, place, slots);
  Statements statements = fill(draft, place, slots);
  switch (form) {
    case 1: return statements += readByFirstLane(draft, slots);
    case 2: return statements += scan(draft, slots);
    case 3: return statements += refillWindow(draft, slots);
    case 4: statements += assign(at(slots, draft.t), at(slots, draft.partner()) + draft.t); [[fallthrough]];
    case 5: return statements += addTo(draft.variable(), at(slots, draft.partner()));
    default: return statements += reduce(draft, slots);
  }
}

/// For all that a compiler knows, each read is of the lane's own slot or of another, so it keeps the order.
Statements plainExchange(Draft& draft, const Place& place) {
  const Expression slots = draft.anyArray(Type::Pointer);
  Statements statements = fill(draft, place, slots);
  if (draft.oneIn(3)) return statements += readByFirstLane(draft, slots);
  if (draft.oneIn(3)) statements += assign(at(slots, draft.t), at(slots, draft.hiddenPartner()) + draft.t);
  return statements += addTo(draft.variable(), at(slots, draft.hiddenPartner()));
}

/// A lane that has returned leaves its slot as it was.
Statements exchangeAfterReturns(Draft& draft, const Place& place) {
  const Expression slots = draft.globalArray(Type::VolatilePointer);
  Statements statements;
  if (place.mayReturn && !draft.loopNeedsAllThreads) {
    statements += when(draft.variable() % 4 == 1, {{Kind::Return}});
    draft.someMayHaveReturned = true;
  }
  statements += fill(draft, place, slots);
  return statements += addTo(draft.variable(), at(slots, draft.partner()));
}

}  // namespace vernier::random_kernels
