// A graph that is ready to be launched: a private copy, and one order of its nodes that respects every edge.
#pragma once

#include "runtime/core/graph.h"

namespace vernier::core {

/// Whoever uses one holds the mutex of the GraphTables.
class Executable {
 public:
  static Result<std::shared_ptr<Executable>> create(Context& context, const Graph& graph, unsigned long long flags);
  Executable(Context& context, unsigned long long flags) : context_(context), flags_(flags) {}

  Context& context() const { return context_; }
  unsigned long long flags() const { return flags_; }
  const std::shared_ptr<Graph>& graph() const { return graph_; }
  /// It may be in a stream of any context.
  const device::Point& lastLaunch() const { return lastLaunch_; }

  /// Its copy of a node of the graph that it was made from.
  Result<Node*> find(cudaGraphNode_t original) const;
  Status replace(Node& node, Work work);
  /// Takes over the parameters of a graph of the same shape. If that fails, nothing has changed.
  Status update(const Graph& graph, cudaGraphExecUpdateResultInfo& outcome);

  Status launch(Stream& stream);

 private:
  Status flatten(const Graph& graph);
  Status checkAllocations() const;
  Status queueOnOtherDevice(Stream& stream, Context& other, const Work& work);

  Context& context_;
  unsigned long long flags_;
  std::shared_ptr<Graph> graph_;
  /// With those of child graphs in place of their parents.
  std::vector<const Node*> order_;
  /// Launches of one executable never overlap.
  device::Point lastLaunch_;
  std::map<const Context*, std::shared_ptr<Stream>> otherStreams_;
};

}  // namespace vernier::core
