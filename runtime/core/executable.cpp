#include "runtime/core/executable.h"

#include <algorithm>

namespace vernier::core {
namespace {

/// Nodes are paired in the order in which they were added.
cudaGraphExecUpdateResultInfo compare(const Graph& old, const Graph& next) {
  if (old.nodes().size() != next.nodes().size()) return {cudaGraphExecUpdateErrorTopologyChanged, nullptr, nullptr};
  std::unordered_map<const Node*, Node*> pairs;
  for (size_t index = 0; index < old.nodes().size(); ++index)
    pairs[next.nodes()[index].get()] = old.nodes()[index].get();
  for (const std::shared_ptr<Node>& node : next.nodes()) {
    const Node& before = *pairs[node.get()];
    if (node->work.index() != before.work.index())
      return {cudaGraphExecUpdateErrorNodeTypeChanged, node->handle, nullptr};
    if (node->dependencies.size() != before.dependencies.size())
      return {cudaGraphExecUpdateErrorTopologyChanged, node->handle, nullptr};
    for (const Node* dependency : node->dependencies) {
      if (std::ranges::find(before.dependencies, pairs[dependency]) == before.dependencies.end())
        return {cudaGraphExecUpdateErrorTopologyChanged, node->handle, dependency->handle};
    }
    if (contextOf(node->work) != contextOf(before.work))
      return {cudaGraphExecUpdateErrorUnsupportedFunctionChange, node->handle, nullptr};
    if (const auto* child = std::get_if<ChildWork>(&node->work)) {
      const cudaGraphExecUpdateResultInfo inner = compare(*std::get<ChildWork>(before.work).graph, *child->graph);
      if (inner.result != cudaGraphExecUpdateSuccess) return inner;
    }
  }
  return {cudaGraphExecUpdateSuccess, nullptr, nullptr};
}

void takeParameters(Graph& old, const Graph& next) {
  old.userObjects.insert(next.userObjects.begin(), next.userObjects.end());
  for (size_t index = 0; index < old.nodes().size(); ++index) {
    Work& work = old.nodes()[index]->work;
    const Work& newer = next.nodes()[index]->work;
    if (const auto* child = std::get_if<ChildWork>(&work)) {
      takeParameters(*child->graph, *std::get<ChildWork>(newer).graph);
    } else {
      work = newer;
    }
  }
}

Error describe(cudaError_t code, const cudaGraphExecUpdateResultInfo& outcome) {
  if (outcome.errorNode == nullptr) return fail(code, "the two graphs have different numbers of nodes");
  const char* what = outcome.result == cudaGraphExecUpdateErrorNodeTypeChanged ? "type" : "device";
  return fail(code, "node ", outcome.errorNode, " differs from the executable's in its ",
              outcome.result == cudaGraphExecUpdateErrorTopologyChanged ? "dependencies" : what);
}

}  // namespace

Result<std::shared_ptr<Executable>> Executable::create(Context& context, const Graph& graph, unsigned long long flags) {
  auto executable = std::make_shared<Executable>(context, flags);
  executable->graph_ = graph.clone(Graph::Owner::Executable);
  TRY(executable->flatten(*executable->graph_));
  return executable;
}

Status Executable::flatten(const Graph& graph) {
  for (const Node* node : TRY(graph.sorted())) {
    if (const auto* child = std::get_if<ChildWork>(&node->work)) {
      TRY(flatten(*child->graph));
    } else {
      order_.push_back(node);
    }
  }
  return {};
}

Result<Node*> Executable::find(cudaGraphNode_t original) const {
  if (Node* node = graph_->copyOf(original)) return node;
  const auto inChild = std::ranges::find(order_, original, &Node::original);
  if (inChild != order_.end()) return const_cast<Node*>(*inChild);
  return fail(cudaErrorInvalidValue, "node ", original, " was not in the graph that the executable was made from");
}

Status Executable::replace(Node& node, Work work) {
  if (const auto* child = std::get_if<ChildWork>(&work)) {
    Graph& old = *std::get<ChildWork>(node.work).graph;
    const cudaGraphExecUpdateResultInfo outcome = compare(old, *child->graph);
    if (outcome.result != cudaGraphExecUpdateSuccess) return describe(cudaErrorInvalidValue, outcome);
    takeParameters(old, *child->graph);
  } else if (std::holds_alternative<KernelWork>(work) && contextOf(work) != contextOf(node.work)) {
    return fail(cudaErrorInvalidValue, "the node runs on device ", contextOf(node.work)->ordinal(),
                "; make its context current to set its kernel");
  } else {
    node.work = std::move(work);
  }
  return {};
}

Status Executable::update(const Graph& graph, cudaGraphExecUpdateResultInfo& outcome) {
  outcome = compare(*graph_, graph);
  if (outcome.result != cudaGraphExecUpdateSuccess) return describe(cudaErrorGraphExecUpdateFailure, outcome);
  // Launches that are in flight still use the old allocations and objects.
  if (graph_->hasMemoryNodes() || !graph_->userObjects.empty())
    context_.releaseWhenIdle(graph_->clone(Graph::Owner::Executable), lastLaunch_);
  graph_->userObjects.clear();
  takeParameters(*graph_, graph);
  return {};
}

Status Executable::checkAllocations() const {
  std::set<const GraphAllocation*> made;
  for (const Node* node : order_) {
    if (const auto* allocating = std::get_if<AllocateWork>(&node->work)) {
      if (allocating->allocation->isLive() && (flags_ & cudaGraphInstantiateFlagAutoFreeOnLaunch) == 0) {
        return fail(
            cudaErrorInvalidValue, "the graph's allocation at ", static_cast<void*>(allocating->allocation->address),
            " has not been freed since the last launch; free it, or use cudaGraphInstantiateFlagAutoFreeOnLaunch");
      }
      made.insert(allocating->allocation.get());
    }
    const auto* freeing = std::get_if<FreeWork>(&node->work);
    if (freeing != nullptr && !freeing->allocation->isLive() && !made.contains(freeing->allocation.get()))
      return fail(cudaErrorInvalidValue, "the graph frees ", static_cast<void*>(freeing->allocation->address),
                  ", which is not allocated");
  }
  return {};
}

Status Executable::queueOnOtherDevice(Stream& stream, Context& other, const Work& work) {
  std::shared_ptr<Stream>& there = otherStreams_[&other];
  if (!there) there = std::make_shared<Stream>(other, cudaStreamNonBlocking);
  TRY(there->waitFor(TRY(stream.end())));
  TRY(queueWork(*there, work));
  return stream.waitFor(TRY(there->end()));
}

Status Executable::launch(Stream& stream) {
  TRY(checkAllocations());
  TRY(stream.waitFor(lastLaunch_));
  for (const Node* node : order_) {
    if (!node->isEnabled) continue;
    Context* needed = contextOf(node->work);
    TRY(needed != nullptr && needed != &stream.context() ? queueOnOtherDevice(stream, *needed, node->work)
                                                         : queueWork(stream, node->work));
  }
  lastLaunch_ = TRY(stream.end());
  return {};
}

}  // namespace vernier::core
