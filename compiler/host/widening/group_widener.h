// Emits the groups of loads and of stores, and the tests at run time that they depend on.
#pragma once

#include "compiler/host/widening/access_groups.h"
#include "compiler/host/widening/addresses.h"

namespace vernier::compiler {

/// Takes the members of each group in the order of their block. `alone` emits one for a gang that fails the tests.
class GroupWidener {
 public:
  GroupWidener(GangBuilder& builder, LaneAddresses& addresses) : builder_(builder), addresses_(addresses) {}

  Value* load(const AccessGroup& group, LoadInst& load, function_ref<Value*()> alone);
  void store(const AccessGroup& group, StoreInst& store, function_ref<void()> alone);

 private:
  /// What the leader leaves for the other members.
  struct Begun {
    Value* isTogether = nullptr;
    /// Of a group that fills a span.
    Value* start = nullptr;
    /// Of loads, an array with each member's.
    Value* values = nullptr;
  };

  Value* passesTests(const AccessGroup& group);
  Begun begin(const AccessGroup& group);
  SmallVector<Value*> loadTogether(const AccessGroup& group, Value* start);
  void storeTogether(const AccessGroup& group, Value* start);

  GangBuilder& builder_;
  LaneAddresses& addresses_;
  DenseMap<const AccessGroup*, Begun> begun_;
};

}  // namespace vernier::compiler
