#pragma once

#include "support.h"

/// Holds streams back until the test opens it, so that no order depends on timing.
class Gate {
 public:
  Gate();
  Gate(const Gate&) = delete;
  Gate& operator=(const Gate&) = delete;
  ~Gate();

  void close(cudaStream_t stream) const;
  void open() const { *static_cast<volatile int*>(isOpen_) = 1; }

 private:
  int* isOpen_ = nullptr;
};
