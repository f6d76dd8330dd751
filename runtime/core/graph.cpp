#include "runtime/core/graph.h"

#include <algorithm>
#include <queue>

namespace vernier::core {
namespace {

Provenance provenanceFor(Graph::Owner owner) {
  return owner == Graph::Owner::Application ? Provenance::ofThisCall() : Provenance();
}

}  // namespace

GraphTables& graphTables() {
  static auto* const tables = new GraphTables();
  return *tables;
}

std::shared_ptr<Graph> Graph::create(Owner owner) {
  auto graph = std::make_shared<Graph>(owner);
  if (owner != Owner::Executable) graph->handle_ = graphTables().graphs.add(graph, provenanceFor(owner));
  return graph;
}

Graph::~Graph() {
  for (const std::shared_ptr<Node>& node : nodes_) unlist(*node);
}

void Graph::unlist(const Node& node) const {
  if (owner_ == Owner::Executable) return;
  std::ignore = graphTables().nodes.remove(node.handle);
  if (const auto* child = std::get_if<ChildWork>(&node.work))
    std::ignore = graphTables().graphs.remove(child->graph->handle_);
}

bool Graph::hasMemoryNodes() const {
  return std::ranges::any_of(nodes_, [](const auto& node) { return node->work.index() >= cudaGraphNodeTypeMemAlloc; });
}

Node& Graph::add(Work work, std::vector<Node*> dependencies) {
  if (auto* child = std::get_if<ChildWork>(&work))
    child->graph = child->graph->clone(owner_ == Owner::Executable ? owner_ : Owner::Node);
  const std::shared_ptr<Node>& node =
      nodes_.emplace_back(std::make_shared<Node>(Node{this, std::move(work), std::move(dependencies)}));
  if (owner_ != Owner::Executable) node->handle = graphTables().nodes.add(node, provenanceFor(owner_));
  return *node;
}

void Graph::remove(Node& node) {
  unlist(node);
  for (const std::shared_ptr<Node>& other : nodes_) std::erase(other->dependencies, &node);
  std::erase_if(nodes_, [&](const auto& each) { return each.get() == &node; });
}

Result<std::vector<Node*>> Graph::find(const cudaGraphNode_t* handles, size_t count) const {
  if (handles == nullptr && count != 0) return fail(cudaErrorInvalidValue, "the list of ", count, " nodes is null");
  std::vector<Node*> found;
  for (cudaGraphNode_t handle : std::span(handles, count)) {
    Node* node = TRY(graphTables().nodes.find(handle)).get();
    if (node->graph != this) return fail(cudaErrorInvalidValue, "node ", handle, " belongs to another graph");
    if (std::ranges::find(found, node) != found.end())
      return fail(cudaErrorInvalidValue, "node ", handle, " is listed twice");
    found.push_back(node);
  }
  return found;
}

Node* Graph::copyOf(cudaGraphNode_t original) const {
  const auto found = std::ranges::find(nodes_, original, &Node::original);
  return original != nullptr && found != nodes_.end() ? found->get() : nullptr;
}

std::shared_ptr<Graph> Graph::clone(Owner owner) const {
  const std::shared_ptr<Graph> copy = create(owner);
  copy->userObjects = userObjects;
  std::unordered_map<const Node*, Node*> copies;
  for (const std::shared_ptr<Node>& node : nodes_) {
    Node& added = copy->add(node->work, node->dependencies);
    added.original = node->handle;
    added.isEnabled = node->isEnabled;
    copies[node.get()] = &added;
  }
  for (const std::shared_ptr<Node>& node : copy->nodes_) {
    for (Node*& dependency : node->dependencies) dependency = copies.at(dependency);
  }
  return copy;
}

Result<std::vector<Node*>> Graph::sorted() const {
  std::vector<size_t> waitingFor;
  std::unordered_multimap<const Node*, size_t> dependents;
  std::priority_queue<size_t, std::vector<size_t>, std::greater<>> ready;
  for (size_t index = 0; index < nodes_.size(); ++index) {
    waitingFor.push_back(nodes_[index]->dependencies.size());
    if (waitingFor.back() == 0) ready.push(index);
    for (const Node* dependency : nodes_[index]->dependencies) dependents.emplace(dependency, index);
  }
  std::vector<Node*> order;
  while (!ready.empty()) {
    order.push_back(nodes_[ready.top()].get());
    ready.pop();
    for (auto [each, end] = dependents.equal_range(order.back()); each != end; ++each) {
      if (--waitingFor[each->second] == 0) ready.push(each->second);
    }
  }
  if (order.size() == nodes_.size()) return order;
  return fail(cudaErrorInvalidValue, "the graph has a cycle, which holds up ", nodes_.size() - order.size(),
              " of its nodes");
}

}  // namespace vernier::core
