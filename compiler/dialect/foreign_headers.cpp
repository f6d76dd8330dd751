#include "compiler/dialect/foreign_headers.h"

#include <clang/AST/ASTContext.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace vernier::compiler {
namespace {

using namespace clang;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

class Redirection : public PPCallbacks {
 public:
  explicit Redirection(CompilerInstance& compiler) : compiler_(compiler) {}

  void InclusionDirective(SourceLocation /*hash*/, const Token& /*include*/, StringRef name, bool /*isAngled*/,
                          CharSourceRange /*range*/, OptionalFileEntryRef file, StringRef /*searchPath*/,
                          StringRef /*relativePath*/, const Module* /*module*/, bool /*imported*/,
                          SrcMgr::CharacteristicKind /*kind*/) override {
    if (!file || !path::is_absolute(name) || !fs::exists(path::parent_path(name) + "/cuda_runtime.h")) return;
    SourceManager& sources = compiler_.getSourceManager();
    const std::string own = ownHeader(path::filename(name));
    if (own.empty() || fs::equivalent(own, name) || !redirected_.insert(&file->getFileEntry()).second) return;
    sources.overrideFileContents(*file, llvm::MemoryBuffer::getMemBufferCopy("#include \"" + own + "\"\n", name));
  }

 private:
  /// Empty if we have none of that name.
  std::string ownHeader(StringRef name) const {
    for (const HeaderSearchOptions::Entry& folder : compiler_.getHeaderSearchOpts().UserEntries) {
      std::string header = folder.Path + "/" + name.str();
      if (fs::exists(folder.Path + "/vernier/prelude.h") && fs::exists(header)) return header;
    }
    return "";
  }

  CompilerInstance& compiler_;
  llvm::DenseSet<const FileEntry*> redirected_;
};

}  // namespace

void redirectForeignHeaders(CompilerInstance& compiler) {
  compiler.getPreprocessor().addPPCallbacks(std::make_unique<Redirection>(compiler));
}

void inlineIfOfForeignHalves(FunctionDecl& function) {
  if (function.isInlined() || !function.doesThisDeclarationHaveABody()) return;
  const SourceManager& sources = function.getASTContext().getSourceManager();
  const StringRef file = path::filename(sources.getFilename(sources.getExpansionLoc(function.getLocation())));
  if (file == "cuda_fp16.hpp" || file == "cuda_bf16.hpp") function.setImplicitlyInline();
}

}  // namespace vernier::compiler
