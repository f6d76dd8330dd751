#include "compiler/nvcc/run.h"

int main(int argc, char** argv) { return vernier::compiler::runNvcc({argv + 1, argv + argc}); }
