// Warps pass values to each other across barriers.

#include <functional>

#include "tests/random_kernels/generator/idioms.h"

namespace vernier::random_kernels {
namespace {

const Statement kBarrier{Kind::Barrier};

Expression anyThread(Draft& draft) {
  return draft.pick({draft.size - 1 - draft.t, draft.variable() % draft.size, draft.u % draft.size, draft.t / 2, 0});
}

/// Work that takes a GPU far longer than warps take to leave a barrier, and that needs `value` to begin.
Statements delay(Draft& draft, const Expression& value) {
  const auto lookUp = [&](const Expression& key) { return at(draft.in, key % kInputWords); };
  if (draft.hasPartialWarps || draft.oneIn(2)) return {addTo(value, lookUp(lookUp(value)))};
  Statements statements;
  for (unsigned step = kWarp / 2; step > 0; step /= 2) {
    const Expression got = draft.fresh("got");
    statements += {declare(got, shuffle(Op::ShuffleXor, value, step)), addTo(value, got)};
  }
  return statements;
}

/// Either two copies of the body, or a loop of two or three rounds.
Statements repeated(Draft& draft, const std::function<Statements()>& body) {
  if (draft.oneIn(2)) return countTo(draft.fresh("round"), draft.n - (2 + draft.below(2)), body());
  Statements statements = body();
  return statements += body();
}

}  // namespace

Statements blockExchange(Draft& draft, const Place& place) {
  // The slot of a thread that has returned must have a value.
  const Expression slots = draft.anyArray(Type::Pointer);
  draft.clearAtStart(at(slots, draft.t));
  return {kBarrier, assign(at(slots, draft.t), draft.value(Scope::Thread, place)), kBarrier,
          addTo(draft.variable(), at(slots, anyThread(draft)))};
}

/// No barrier stands between one round's reads and the next round's writes.
Statements readAfterBarrier(Draft& draft, const Place& place) {
  const Expression slots = draft.anyArray(draft.oneIn(4) ? Type::VolatilePointer : Type::Pointer);
  const Expression sum = draft.fresh("sum");
  const bool addsUp = draft.oneIn(2);
  const auto round = [&] {
    Statements statements = delay(draft, sum);
    if (!addsUp)
      return statements += {assign(at(slots, draft.t), sum), kBarrier, addTo(sum, at(slots, anyThread(draft)))};
    const Expression i = draft.fresh("i");
    const Statements addUp = countTo(i, (draft.size - 1) / kWarp, {addTo(at(slots, 0), at(slots, i + 1))});
    return statements += {when(draft.lane == 0, {assign(at(slots, draft.warp), sum)}), kBarrier,
                          when(draft.t == 0, addUp), kBarrier, addTo(sum, at(slots, 0))};
  };
  Statements statements{declare(sum, draft.value(Scope::Thread, place))};
  statements += repeated(draft, round);
  if (place.counter) statements += kBarrier;
  return statements += addTo(draft.variable(), sum);
}

/// Producers and consumers each have a branch with barriers of its own.
Statements warpRoles(Draft& draft, const Place& place) {
  const bool splitsWarps = draft.oneIn(5);
  const Statement meet{splitsWarps || draft.oneIn(2) ? Kind::UnalignedBarrier : Kind::Barrier};
  const Expression slots = draft.anyArray(Type::Pointer);
  const Expression role = draft.fresh("role");
  const Expression rounds = draft.pick({1, draft.n - 3, draft.u % 3 + 1});
  const auto play = [&](const Statements& before, const Statements& between) {
    const Expression round = draft.fresh("round");
    Place inner = place.enclosed(splitsWarps ? Scope::Thread : Scope::Warp);
    inner.counter = round;
    Statements body = draft.oneIn(2) ? randomStatements(draft, inner, 1) : Statements{};
    body += before;
    body += meet;
    body += between;
    return countTo(round, rounds, body += meet);
  };

  // Threads of role 0 produce, and the first thread always has that role.
  const Expression roleOf = splitsWarps ? draft.t % 2 : draft.pick({draft.warp, draft.warp % 2});
  const Expression source = splitsWarps ? draft.t & ~1U : draft.pick({draft.lane, 31 - draft.lane});
  const Expression v = draft.variable();
  const Statements producer = play({addTo(v, draft.t), assign(at(slots, draft.t), v)}, {});
  Statements consumer = play({}, {addTo(draft.variable(), at(slots, source))});
  if (!splitsWarps && draft.oneIn(4)) consumer = {when(role == 2, play({}, {}), consumer)};
  draft.lanesMayBeApart |= splitsWarps;
  return {declare(role, !splitsWarps && draft.oneIn(2) ? shuffle(Op::Shuffle, roleOf, 0) : roleOf),
          draft.oneIn(2) ? when(role == 0, producer, consumer) : when(role != 0, consumer, producer)};
}

/// All threads take the same way, which a compiler cannot know.
Statements seeminglyDivergentBarrier(Draft& draft, const Place& place) {
  const Expression j = draft.fresh("j");
  const unsigned form = draft.below(3);
  Place inner = place.enclosed(Scope::Block);
  if (form == 0) inner.counter = (j - draft.t) / draft.size;
  Statements body = blockExchange(draft, inner);
  body += randomStatements(draft, inner, 2);
  if (form == 0) return {declare(j, draft.t), {Kind::Loop, {j < draft.size * 2}, body, {addTo(j, draft.size)}}};
  if (form == 1) return {when(at(draft.in, draft.g) != ~0U, body)};
  body.insert(body.begin(), when(draft.n * kInputWords < draft.g, {{Kind::LeaveHelper}}));
  return {inHelper(draft, body)};
}

}  // namespace vernier::random_kernels
