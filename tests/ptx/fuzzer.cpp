// libFuzzer's entry point. docs/ptx.md says how to run it.

#include <cstdio>
#include <cstdlib>

#include "tests/ptx/any_text.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const vernier::Result<bool> outcome = vernier::tests::translateAnyText({reinterpret_cast<const char*>(data), size});
  if (outcome.ok()) return 0;
  std::fprintf(stderr, "%s\n", outcome.error().message.c_str());
  std::abort();
}
