#include "runtime/core/operations/graphs/conditionals.h"

#include <algorithm>

#include "runtime/core/handles/memory_hook.h"
#include "runtime/core/operations/checks.h"
#include "runtime/core/operations/graphs/graphs.h"

namespace vernier::core {
namespace {

Result<std::shared_ptr<Condition>> findFreeCondition(const Graph& graph, cudaGraphConditionalHandle handle) {
  for (const Graph* holder = &graph; holder != nullptr; holder = holder->parent()) {
    const auto found = std::ranges::find(holder->conditions, handle, &Condition::handle);
    if (found == holder->conditions.end()) continue;
    if (!findNode((*found)->node).ok()) return *found;
    return fail(cudaErrorInvalidValue, "node {} has the conditional handle 0x{:x} already; make one for each node",
                (*found)->node, handle);
  }
  return fail(cudaErrorInvalidValue, "0x{:x} is not a conditional handle of this graph, or of one that holds it",
              handle);
}

Status checkBodyCount(cudaGraphConditionalNodeType type, unsigned size) {
  if (static_cast<unsigned>(type) > cudaGraphCondTypeSwitch)
    return fail(cudaErrorInvalidValue, "{} is not a cudaGraphConditionalNodeType", static_cast<int>(type));
  if (size == 1 || (size == 2 && type == cudaGraphCondTypeIf) || (size > 1 && type == cudaGraphCondTypeSwitch))
    return {};
  return fail(cudaErrorInvalidValue,
              "the size is {}; a WHILE node has 1 body, an IF node 1 or 2, and a SWITCH node 1 or more", size);
}

}  // namespace

Result<cudaGraphConditionalHandle> createConditionalHandle(Context& context, cudaGraph_t graph, unsigned defaultValue,
                                                           unsigned flags) {
  TRY(checkFlags(flags, cudaGraphCondAssignDefault));
  const std::shared_ptr<Condition> condition =
      TRY(Condition::create(context, flags != 0 ? std::optional(defaultValue) : std::nullopt));
  tellOfMemory(MemoryEvent::InternalAdded, {reinterpret_cast<const char*>(condition->handle()), sizeof(unsigned)});
  const auto lock = lockGraphs();
  TRY(findGraph(graph))->conditions.push_back(condition);
  return condition->handle();
}

Result<cudaGraphNode_t> addConditionalNode(const Context* context, cudaGraph_t graph,
                                           const cudaGraphNode_t* dependencies, size_t count,
                                           cudaConditionalNodeParams& parameters) {
  const auto lock = lockGraphs();
  const std::shared_ptr<Graph> found = TRY(findGraph(graph));
  const std::vector<Node*> earlier = TRY(found->find(dependencies, count));
  TRY(checkBodyCount(parameters.type, parameters.size));
  const std::shared_ptr<Condition> condition = TRY(findFreeCondition(*found, parameters.handle));
  if (context != nullptr && context != &condition->context())
    return fail(cudaErrorInvalidValue, "the conditional handle was made for another context");

  // The node gets a copy of this for each body.
  const std::shared_ptr<Graph> empty = Graph::create(Graph::Owner::Executable);
  Node& node = found->add(ConditionalWork{condition, parameters.type, std::vector(parameters.size, empty)}, earlier);
  auto& bodies = node.lentLists.emplace<std::vector<cudaGraph_t>>();
  for (const std::shared_ptr<Graph>& body : graphsIn(node.work)) bodies.push_back(body->handle());
  parameters.phGraph_out = bodies.data();
  condition->node = node.handle;
  return node.handle;
}

}  // namespace vernier::core
