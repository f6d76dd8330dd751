// Shuffles and votes, also of variables that only some lanes have set.

#include "tests/random_kernels/generator/idioms.h"

namespace vernier::random_kernels {
namespace {

Expression ballot(const Expression& vote) { return call(Op::Ballot, {kAllLanes, vote}); }

}  // namespace

Statements shuffleOrVote(Draft& draft, const Place& place) {
  const Expression v = draft.variable();
  const Expression x = draft.value(Scope::Thread, place);
  const Expression got = draft.fresh("got");
  if (draft.oneIn(4)) return {declare(got, ballot(x % 2)), assign(v, v ^ got)};

  // What comes from a lane that is absent or has returned is not used.
  const Expression here = draft.fresh("here");
  if (draft.oneIn(3)) {
    const Expression from = draft.fresh("from");
    return {declare(from, draft.pick({draft.partner(), draft.u}) % kWarp), declare(here, ballot(1)),
            declare(got, shuffle(Op::Shuffle, x, from)), when((here >> from) & 1, {addTo(v, got)})};
  }
  const Op op = draft.pick<Op>({Op::Shuffle, Op::ShuffleUp, Op::ShuffleDown, Op::ShuffleXor});
  return {declare(here, ballot(1)),
          declare(got, shuffle(op, x, draft.below(20), draft.pick<unsigned>({4, 16, 32, 32}))),
          when(here == kAllLanes, {addTo(v, got)})};
}

Statements shuffleFromSetLanes(Draft& draft, const Place& place) {
  struct Plan {
    Expression sets;
    Op op;
    Expression source;
    Expression uses;
  };
  const Expression leader = draft.pick({0, draft.lanes - 1, draft.value(Scope::Warp, place) % draft.lanes});
  const Expression inRange = draft.t < draft.n * (1 + draft.below(18));
  const Plan plan = draft.pick<Plan>({{draft.lane == leader, Op::Shuffle, leader, 1},
                                      {inRange, Op::Shuffle, 0, inRange},
                                      {draft.lane % 2 == 0, Op::ShuffleUp, 1, draft.lane % 2 != 0},
                                      {draft.lane < 16, Op::ShuffleXor, 16, 15 < draft.lane}});

  const Expression x = draft.fresh("unset", draft.pick<Type>({Type::U32, Type::U32, Type::U64}));
  // The side effect shows if the guard is lost.
  Statements guarded{assign(x, cast(x.type, draft.value(Scope::Thread, place)) * 0x10001)};
  if (draft.oneIn(2)) guarded += addTo(draft.ownWord(), 1);
  Statements statements{declare(x), when(plan.sets, guarded)};
  if (draft.oneIn(3)) statements += randomStatements(draft, place.enclosed(Scope::Warp), 1);

  const Expression got = draft.fresh("got", x.type);
  const Statement exchange = assign(got, shuffle(plan.op, x, plan.source));
  const Expression folded = x.type == Type::U64 ? got ^ (got >> 32) : got;
  return statements += {declare(got), draft.oneIn(3) ? inHelper(draft, {exchange}) : exchange,
                        when(plan.uses, {addTo(draft.pick({draft.variable(), draft.ownWord()}), folded)})};
}

/// Each ticket is taken once, whichever lanes happen to be together.
Statements aggregatedAtomic(Draft& draft, const Place& /*place*/) {
  const Expression counter = draft.gridArray(1);
  const Expression taken = draft.gridArray(8);
  const Expression mask = draft.fresh("mask");
  const Expression leader = draft.fresh("leader");
  const Expression first = draft.fresh("first");
  const Expression rank = call(Op::CountOnes, {mask & ((1 << draft.lane) - 1)});
  return {declare(mask, call(Op::ActiveMask, {})),
          declare(leader, call(Op::FirstOne, {mask}) - 1),
          declare(first),
          when(draft.lane == leader, {assign(first, atomic(Op::AtomicAdd, counter, {call(Op::CountOnes, {mask})}))}),
          assign(first, call(Op::Shuffle, {mask, first, leader, kWarp})),
          evaluate(atomic(Op::AtomicAdd, taken + (first + rank) % 8, {first + rank}))};
}

}  // namespace vernier::random_kernels
