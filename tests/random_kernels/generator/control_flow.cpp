#include "tests/random_kernels/generator/control_flow.h"

#include <algorithm>
#include <utility>

namespace vernier::random_kernels {
namespace {

constexpr int kDeepest = 4;

Scope anyScope(Draft& draft) { return static_cast<Scope>(draft.below(3)); }

/// A jump must not split the threads that the rest of the body which it leaves expects together.
Statements jump(Draft& draft, const Place& place) {
  if (place.loop == place.scope && draft.oneIn(2)) return {{draft.pick<Kind>({Kind::Break, Kind::Continue})}};
  if (place.helper == place.scope && draft.oneIn(2)) return {{Kind::LeaveHelper}};
  if (!place.mayReturn || draft.loopNeedsAllThreads || !draft.oneIn(6)) return {};
  draft.someMayHaveReturned = true;
  return {{Kind::Return}};
}

Statements branch(Draft& draft, const Place& place) {
  const Scope scope = anyScope(draft);
  const Place inner = place.inside(scope);
  const Expression condition = draft.condition(scope, place);
  Statements body = randomStatements(draft, inner, 2);
  body += draft.piece(jump(draft, inner));
  return {when(condition, body, draft.oneIn(2) ? randomStatements(draft, inner, 2) : Statements{})};
}

Statements loop(Draft& draft, const Place& place) {
  const Scope scope = anyScope(draft);
  const Expression counter = draft.fresh("i");
  const Expression end = draft.fresh("end");
  Statements statements{declare(end, (draft.value(scope, place) + draft.below(5)) % 5)};
  Place inner = place.inside(scope);
  inner.loop = inner.scope;
  inner.counter = counter;
  statements += countTo(counter, end, randomStatements(draft, inner, 3));
  if (!place.counter) draft.loopNeedsAllThreads = false;
  return statements;
}

Statements helper(Draft& draft, const Place& place) {
  Place inner = place.enclosed(anyScope(draft));
  inner.helper = inner.scope;
  return {inHelper(draft, randomStatements(draft, inner, 3))};
}

void rejoinLanes(Draft& draft, const Place& place, Statements& statements) {
  if (place.scope != Scope::Thread && std::exchange(draft.lanesMayBeApart, false))
    statements += Statement{Kind::SyncWarp};
}

Statements randomStatement(Draft& draft, const Place& place) {
  const unsigned kind = draft.below(20);
  if (kind < 7 && draft.idiomsLeft > 0) {
    if (Statements idiom = randomIdiom(draft, place); !idiom.empty()) return idiom;
  }
  if (--draft.statementsLeft > 0 && place.depth < kDeepest) {
    if (kind >= 15) return branch(draft, place);
    if (kind >= 12) return loop(draft, place);
    if (kind == 11) return helper(draft, place);
  }
  if (kind == 10 && place.scope == Scope::Block)
    return {assign(draft.u, mix(draft.u + draft.value(Scope::Block, place)))};
  return {plainStatement(draft, place)};
}

}  // namespace

Statement plainStatement(Draft& draft, const Place& place) {
  const Expression v = draft.variable();
  const Expression x = draft.value(Scope::Thread, place);
  if (!draft.pointers.empty() && draft.oneIn(3))
    return assign(at(draft.pointers[draft.below(draft.pointers.size())], v % 4), x);
  switch (draft.below(12)) {
    case 0: return assign(v, x);
    case 1: return assign(v, draft.value(Scope::Block, place));
    case 2: return assign(v, draft.t + draft.value(Scope::Block, place));
    case 3:
    case 4: return addTo(draft.ownWord(), x);
    case 5: return evaluate(atomic(Op::AtomicAdd, draft.out + kTotalsStart + draft.pick({0, v % kTotals}), {x}));
    case 6: return {Kind::StoreFour, {draft.out, draft.g, draft.a, x, draft.c, at(draft.out, draft.g * 4 + 3)}};
    default: return addTo(v, x);
  }
}

Statements randomIdiom(Draft& draft, const Place& place) {
  std::vector<const Idiom*> possible = draft.idioms;
  std::erase_if(possible, [&](const Idiom* idiom) {
    return place.scope < idiom->scope || (idiom->needsAllThreads && draft.someMayHaveReturned);
  });
  if (possible.empty()) return {};
  const Idiom& idiom = *possible[draft.below(possible.size())];
  --draft.idiomsLeft;
  if (std::ranges::count(draft.idiomsUsed, idiom.name) == 0) draft.idiomsUsed.emplace_back(idiom.name);
  if (idiom.needsAllThreads && place.counter) draft.loopNeedsAllThreads = true;
  const bool isCalled = draft.oneIn(6);
  Statements statements = idiom.make(draft, isCalled ? place.enclosed(place.scope) : place);
  if (!place.counter) draft.loopNeedsAllThreads = false;
  if (isCalled) statements = {inHelper(draft, statements)};
  rejoinLanes(draft, place, statements);
  return statements;
}

Statements randomStatements(Draft& draft, const Place& place, unsigned most) {
  Statements statements;
  for (unsigned count = 1 + draft.below(most); count > 0; --count) {
    Statements one = randomStatement(draft, place);
    rejoinLanes(draft, place, one);
    statements += draft.piece(one);
    if (draft.statementsLeft <= 0) break;
  }
  return statements;
}

Statement inHelper(Draft& draft, Statements body) {
  return {draft.oneIn(3) ? Kind::NoInlineHelper : Kind::Helper, {}, std::move(body)};
}

}  // namespace vernier::random_kernels
