// clang's front end and our plugin, linked into the helper. Loading their shared libraries takes longer than reading a
// small program does. The installed clang still serves whatever this one fails at.

#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Driver/Compilation.h>
#include <clang/Driver/Driver.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/VirtualFileSystem.h>
#include <llvm/TargetParser/Host.h>

#include "common/system/files.h"
#include "compiler/nvcc/precompiled_prelude.h"
#include "compiler/support/bitcode.h"

namespace vernier::compiler {
namespace {

/// clang's own action for this would bring all of its back end into the helper.
class MakeIr : public clang::ASTFrontendAction {
 public:
  /// Empty after an error.
  const std::string& bitcode() const { return bitcode_; }

 protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler, StringRef file) override {
    context_.setDiscardValueNames(compiler.getCodeGenOpts().DiscardValueNames);
    std::unique_ptr<clang::CodeGenerator> generator = CreateLLVMCodeGen(compiler, file, context_);
    generator_ = generator.get();
    return generator;
  }

  void EndSourceFileAction() override {
    if (generator_ != nullptr && generator_->GetModule() != nullptr) bitcode_ = writeBitcode(*generator_->GetModule());
  }

 private:
  LLVMContext context_;
  clang::CodeGenerator* generator_ = nullptr;
  std::string bitcode_;
};

/// What clang's driver would start the front end with. Null if that is not all that it would do.
std::shared_ptr<clang::CompilerInvocation> invocationFor(const Command& command) {
  std::vector<const char*> words;
  for (const std::string& word : command) words.push_back(word.c_str());
  clang::DiagnosticOptions options;
  const auto messages = clang::CompilerInstance::createDiagnostics(*vfs::getRealFileSystem(), options);
  clang::driver::Driver driver(command.front(), sys::getDefaultTargetTriple(), *messages);
  const std::unique_ptr<clang::driver::Compilation> plan(driver.BuildCompilation(words));
  if (plan == nullptr || messages->hasErrorOccurred() || plan->getJobs().size() != 1) return nullptr;
  auto invocation = std::make_shared<clang::CompilerInvocation>();
  // The plugin starts the installed clang with the same words where it has repaired the text.
  const bool isRead = clang::CompilerInvocation::CreateFromArgs(
      *invocation, ArrayRef(plan->getJobs().begin()->getArguments()).drop_front(), *messages, words.front());
  return isRead ? invocation : nullptr;
}

[[noreturn]] void runAndExit(const Command& command) {
  const std::shared_ptr<clang::CompilerInvocation> invocation = invocationFor(command);
  if (invocation == nullptr) std::_Exit(EXIT_FAILURE);
  clang::CompilerInstance compiler(invocation);
  compiler.createVirtualFileSystem();
  compiler.createDiagnostics();
  MakeIr action;
  const bool isDone = compiler.ExecuteAction(action) && !action.bitcode().empty() &&
                      writeFile(compiler.getFrontendOpts().OutputFile, action.bitcode()).ok();
  std::_Exit(isDone ? EXIT_SUCCESS : EXIT_FAILURE);
}

const PrecompiledPrelude::LinkedClang kRegistration(runAndExit);

}  // namespace
}  // namespace vernier::compiler
