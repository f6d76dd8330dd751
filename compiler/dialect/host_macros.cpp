#include "compiler/dialect/host_macros.h"

namespace vernier::compiler {
namespace {

using namespace clang;

bool isAlsoInNvrtc(StringRef name) {
  return name.starts_with("__cpp_") ||
         llvm::is_contained({"__cplusplus", "__STDC__", "__STDC_HOSTED__", "__STDCPP_DEFAULT_NEW_ALIGNMENT__",
                             "__LP64__", "__CUDA_ARCH__", "__EXCEPTIONS", "__PRAGMA_REDEFINE_EXTNAME"},
                            name);
}

class ForgetHost : public PragmaHandler {
 public:
  ForgetHost() : PragmaHandler("vernier_forget_host") {}

  void HandlePragma(Preprocessor& preprocessor, PragmaIntroducer introducer, Token& /*name*/) override {
    const SourceManager& sources = preprocessor.getSourceManager();
    SmallVector<IdentifierInfo*> forgotten;
    for (const auto& [name, state] : preprocessor.macros()) {
      const MacroInfo* macro = preprocessor.getMacroInfo(name);
      if (macro != nullptr && sources.isWrittenInBuiltinFile(macro->getDefinitionLoc()) &&
          !isAlsoInNvrtc(name->getName()))
        forgotten.push_back(preprocessor.getIdentifierInfo(name->getName()));
    }
    for (IdentifierInfo* name : forgotten)
      preprocessor.appendMacroDirective(
          name, new (preprocessor.getPreprocessorAllocator()) UndefMacroDirective(introducer.Loc));
  }
};

}  // namespace

void addForgetHostPragma(Preprocessor& preprocessor) { preprocessor.AddPragmaHandler(new ForgetHost); }

}  // namespace vernier::compiler
