#include "tests/random_kernels/reference/steps.h"

namespace vernier::random_kernels {
namespace {

using Action = Step::Action;

/// No jump goes to the first step but a loop's own, which `aim` is never asked about.
constexpr size_t kNoTargetYet = 0;

/// Sends the open jumps of one kind, from `first` on, to the step that will be added next.
void aim(std::vector<Step>& steps, size_t first, Kind kind) {
  for (size_t index = first; index < steps.size(); ++index) {
    if (steps[index].statement->kind == kind && steps[index].target == kNoTargetYet) steps[index].target = steps.size();
  }
}

void append(std::vector<Step>& steps, const Statements& statements) {
  for (const Statement& statement : statements) {
    const size_t first = steps.size();
    switch (statement.kind) {
      case Kind::If:
        steps.push_back({Action::Test, &statement});
        append(steps, statement.body);
        steps.push_back({Action::Jump, &statement});
        steps[first].target = steps.size();
        append(steps, statement.other);
        aim(steps, first, Kind::If);
        break;
      case Kind::Loop:
      case Kind::WaitingLoop:
        steps.push_back({Action::Test, &statement});
        append(steps, statement.body);
        aim(steps, first, Kind::Continue);
        append(steps, statement.other);
        steps.push_back({statement.kind == Kind::Loop ? Action::Jump : Action::Retry, &statement, first});
        steps[first].target = steps.size();
        aim(steps, first, Kind::Break);
        break;
      case Kind::Helper:
      case Kind::NoInlineHelper:
      case Kind::HelperWithoutReturn:
        append(steps, statement.body);
        aim(steps, first, Kind::LeaveHelper);
        break;
      case Kind::Break:
      case Kind::Continue:
      case Kind::LeaveHelper:
      case Kind::Return: steps.push_back({Action::Jump, &statement}); break;
      default: steps.push_back({Action::Do, &statement});
    }
  }
}

}  // namespace

std::vector<Step> stepsOf(const Statements& body) {
  std::vector<Step> steps;
  append(steps, body);
  aim(steps, 0, Kind::Return);
  return steps;
}

}  // namespace vernier::random_kernels
