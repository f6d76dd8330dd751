// The cache through which waves read their arguments and other uniform values. It never notices a write, not even one
// of the same GPU's, until an acquire of agent scope or wider empties it.
#pragma once

#include <array>
#include <unordered_map>

#include "tests/amdsim/gpu/address_space.h"

namespace vernier::amdsim {

class ScalarCache {
 public:
  /// On gfx12 the last level holds even coherent system memory, so that needs an acquire of system scope.
  ScalarCache(AddressSpace& memory, bool keepsSystemMemory) : memory_(memory), keepsSystemMemory_(keepsSystemMemory) {}

  void load(uint64_t address, void* to, size_t bytes);
  void acquireFromAgent();
  void acquireFromSystem() { lines_.clear(); }

 private:
  static constexpr size_t kLineBytes = 64;

  struct Line {
    std::array<char, kLineBytes> bytes;
    bool outlastsAgentScope;
  };

  const Line& lineAt(uint64_t start);

  AddressSpace& memory_;
  bool keepsSystemMemory_;
  std::unordered_map<uint64_t, Line> lines_;
};

}  // namespace vernier::amdsim
