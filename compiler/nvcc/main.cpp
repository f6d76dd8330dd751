#include "common/huge_pages.h"
#include "compiler/nvcc/run.h"

int main(int argc, char** argv) {
  vernier::useHugePages();
  return vernier::compiler::runNvcc({argv + 1, argv + argc});
}
