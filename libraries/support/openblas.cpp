#include "libraries/support/openblas.h"

#include "common/system/shared_library.h"

namespace vernier {

Result<void*> openBlasSymbol(const std::string& name) {
  // This library only depends on OpenBLAS. That makes the loader shut OpenBLAS down after us, even where the program
  // has linked it first. It is never closed, since queued work may outlive the process's static objects.
  static const auto* const library = new Result<SharedLibrary>(SharedLibrary::open("libvernier-openblas.so"));
  if (!library->ok()) return failure("{}; install OpenBLAS, which is libopenblas0 on Debian", library->error().message);
  void* symbol = (*library)->find<void>(name);
  if (symbol == nullptr) return failure("libopenblas.so.0 has no {}; install a build of it that has LAPACK", name);
  return symbol;
}

}  // namespace vernier
