// Idioms that concern one thread alone.

#include "tests/random_kernels/generator/idioms.h"

namespace vernier::random_kernels {
namespace {

Statements swapPointers(Draft& draft) {
  const Expression old = draft.fresh("old", Type::Pointer);
  return {declare(old, draft.pointers[0]), assign(draft.pointers[0], draft.pointers[1]),
          assign(draft.pointers[1], old)};
}

/// Threads take different numbers of steps, and the arrays change roles after each.
Statements pingPong(Draft& draft, const Place& place) {
  const Expression from = draft.pointers[0];
  const Expression to = draft.pointers[1];
  const Expression step = draft.fresh("step");
  const Expression steps = draft.fresh("steps");
  const Expression i = draft.fresh("i");
  Statements body = countTo(i, 4, {assign(at(to, i), at(from, i) + at(from, (i + 1) % 4) + step)});
  Statements statements{declare(steps, draft.value(Scope::Thread, place) % 3 + draft.n / 4)};
  return statements += countTo(step, steps, body += swapPointers(draft));
}

Statements walk(Draft& draft) {
  const Expression start = draft.pointers[draft.below(2)];
  const Expression cursor = draft.fresh("cursor", Type::Pointer);
  const Expression v = draft.variable();
  return {declare(cursor, start + v % 4),
          {Kind::Loop, {cursor != start + 4}, {addTo(v, at(cursor, 0)), assign(at(cursor, 0), v)}, {addTo(cursor, 1)}}};
}

Expression wideOperand(Draft& draft, const Place& place, Type type) {
  const Expression narrow = draft.value(Scope::Thread, place);
  const unsigned width = type == Type::U128 ? 128 : 64;
  return draft.pick({cast(type, narrow), cast(type, cast(Type::I32, narrow * 0x9e3779b1U)),
                     (cast(type, narrow) << draft.below(width - 16)) | draft.variable()});
}

Expression wideResult(Draft& draft, const Place& place, const Expression& w) {
  const bool is128 = w.type == Type::U128;
  const Type signedType = is128 ? Type::I128 : Type::I64;
  const Expression x = wideOperand(draft, place, w.type);
  const Expression either = draft.oneIn(2) ? w : cast(signedType, w);
  const Expression count = draft.variable() % (is128 ? 128 : 64);
  // Being even, it is not -1.
  const Expression divisor = (x | 1) << 1;
  switch (draft.below(9)) {
    case 0: return draft.pick({w + x, w - x, x - w});
    case 1: return w * (x | 1);
    case 2: return (w << count) ^ x;
    case 3: return x + (either >> count);
    case 4: return select(either < x, w + x, w ^ x);
    case 5: return w + draft.pick({either / divisor, either % divisor});
    case 6: return w + binary(Op::MultiplyHigh, cast(Type::U64, w), x);
    case 7: return w ^ Expression(Op::ThroughDouble, either.type, {either}, draft.pick<int>({-1, -8, -41}));
    default:
      const Expression small = cast(is128 ? Type::I64 : Type::I32, w);
      return w + Expression(Op::ThroughDouble, signedType, {small}, draft.below(is128 ? 60 : 30));
  }
}

}  // namespace

Statements localArrays(Draft& draft, const Place& place) {
  if (draft.pointers.empty()) {
    const Expression first = draft.localArray(4);
    const Expression second = draft.oneIn(4) ? draft.localArray(6) + draft.t % 3 : draft.localArray(4);
    draft.pointers = {draft.atStart("from", first), draft.atStart("to", second)};
  }
  const Expression condition = draft.condition(Scope::Thread, place);
  const Expression index = draft.variable() % 4;
  const Expression x = draft.value(Scope::Thread, place);
  switch (draft.below(6)) {
    case 0: return {assign(at(draft.pointers[0], index), x)};
    case 1: return {when(condition, swapPointers(draft)), addTo(at(draft.pointers[0], index), x)};
    case 2: return walk(draft);
    case 3: {
      // In some lanes it may point to global memory.
      const Expression chosen = draft.fresh("chosen", Type::Pointer);
      const Expression other = draft.pick({draft.pointers[1], draft.out + draft.g * 4});
      return {declare(chosen, select(condition, draft.pointers[0], other)), addTo(at(chosen, index), x)};
    }
    default: return pingPong(draft, place);
  }
}

Statements wideIntegers(Draft& draft, const Place& place) {
  if (!draft.wide) {
    const Type type = draft.oneIn(3) ? Type::U64 : Type::U128;
    const Expression high = cast(type, mix(draft.g)) << (type == Type::U128 ? 96 : 32);
    draft.wide = draft.atStart("wide", high - cast(type, draft.a) * 0xc2b2ae35U);
  }
  const Expression w = *draft.wide;
  Statements statements;
  for (unsigned count = 1 + draft.below(2); count > 0; --count) statements += assign(w, wideResult(draft, place, w));
  return statements;
}

/// Nobody uses the value that the function fails to return.
Statements missingReturn(Draft& draft, const Place& place) {
  Place inner = place.enclosed(place.scope);
  inner.helper = inner.scope;
  Statements body = randomStatements(draft, inner, 1);
  return {{Kind::HelperWithoutReturn, {}, body += addTo(draft.ownWord(), draft.t + 1)}};
}

Statements recursion(Draft& draft, const Place& place) {
  const Expression depth = draft.value(draft.pick<Scope>({Scope::Thread, Scope::Block}), place) % 4;
  return {addTo(draft.variable(), call(Op::Recurse, {draft.variable(), depth}))};
}

}  // namespace vernier::random_kernels
