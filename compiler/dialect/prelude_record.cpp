#include "compiler/dialect/prelude_record.h"

#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

#include <cstdlib>
#include <set>

namespace vernier::compiler {
namespace {

using namespace clang;
using Words = std::vector<std::string>;

constexpr StringRef kName = "vernier_prelude";
/// Stands for the toolkit's folder of headers, which may have moved.
constexpr StringRef kToolkit = "<toolkit>";

/// Each is one line of the record, with tabs between its words and around them.
enum Line : uint8_t { kIdentifiers, kMacros, kFolders, kHeaders, kLineCount };

std::string lineOf(const auto& words) { return "\t" + llvm::join(words, "\t") + "\t"; }

SmallVector<StringRef> wordsOf(StringRef line) {
  SmallVector<StringRef> words;
  line.split(words, '\t', -1, /*KeepEmpty=*/false);
  return words;
}

/// Those of the command that the prelude has a use for. nvcc sees to NDEBUG, by including <assert.h> again.
Words macrosAmong(StringRef identifiers, const Preprocessor& preprocessor) {
  Words macros;
  for (const auto& [text, undefines] : preprocessor.getPreprocessorOpts().Macros) {
    const std::string name = text.substr(0, text.find_first_of("=( "));
    if (name != "NDEBUG" && identifiers.contains("\t" + name + "\t"))
      macros.push_back((undefines ? "-U" : "-D") + text);
  }
  return macros;
}

Words searchPathOf(const Preprocessor& preprocessor, StringRef toolkit) {
  Words folders;
  for (const DirectoryLookup& folder : preprocessor.getHeaderSearchInfo().search_dir_range())
    folders.emplace_back(folder.getName() == toolkit ? kToolkit : folder.getName());
  return folders;
}

/// Whether the search path is the recorded one, with further folders only where they hold none of the headers.
bool findsSameHeaders(const Words& folders, ArrayRef<StringRef> recorded, ArrayRef<StringRef> headers) {
  for (const std::string& folder : folders) {
    if (!recorded.empty() && folder == recorded.front()) {
      recorded = recorded.drop_front();
    } else if (llvm::any_of(headers, [&](StringRef name) { return llvm::sys::fs::exists(folder + "/" + name); })) {
      return false;
    }
  }
  return recorded.empty();
}

bool suits(StringRef record, const Preprocessor& preprocessor, StringRef toolkit) {
  const auto file = llvm::MemoryBuffer::getFile(record);
  SmallVector<StringRef> lines;
  if (file) (*file)->getBuffer().split(lines, '\n');
  return lines.size() == kLineCount && lines[kMacros] == lineOf(macrosAmong(lines[kIdentifiers], preprocessor)) &&
         findsSameHeaders(searchPathOf(preprocessor, toolkit), wordsOf(lines[kFolders]), wordsOf(lines[kHeaders]));
}

/// Collects the names that are looked for, and writes the record at the end.
class Recorder : public PPCallbacks {
 public:
  Recorder(Preprocessor& preprocessor, std::string record, std::string toolkit)
      : preprocessor_(preprocessor), record_(std::move(record)), toolkit_(std::move(toolkit)) {}

  void InclusionDirective(SourceLocation /*hash*/, const Token& /*include*/, StringRef name, bool /*isAngled*/,
                          CharSourceRange /*range*/, OptionalFileEntryRef /*file*/, StringRef /*searchPath*/,
                          StringRef /*relativePath*/, const Module* /*module*/, bool /*imported*/,
                          SrcMgr::CharacteristicKind /*kind*/) override {
    headers_.emplace(name);
  }

  void HasInclude(SourceLocation /*place*/, StringRef name, bool /*isAngled*/, OptionalFileEntryRef /*file*/,
                  SrcMgr::CharacteristicKind /*kind*/) override {
    headers_.emplace(name);
  }

  /// Without its record, the precompiled header is never used.
  void EndOfMainFile() override {
    std::set<StringRef> names;
    for (const auto& entry : preprocessor_.getIdentifierTable()) names.insert(entry.getKey());
    const std::string identifiers = lineOf(names);
    std::error_code problem;
    llvm::raw_fd_ostream(record_, problem) << identifiers << '\n'
                                           << lineOf(macrosAmong(identifiers, preprocessor_)) << '\n'
                                           << lineOf(searchPathOf(preprocessor_, toolkit_)) << '\n'
                                           << lineOf(headers_);
  }

 private:
  Preprocessor& preprocessor_;
  std::string record_;
  std::string toolkit_;
  std::set<std::string> headers_;
};

class PreludeRecord : public PluginASTAction {
 protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& compiler, StringRef /*file*/) override {
    Preprocessor& preprocessor = compiler.getPreprocessor();
    if (preprocessor.getPreprocessorOpts().ImplicitPCHInclude.empty()) {
      preprocessor.addPPCallbacks(std::make_unique<Recorder>(preprocessor, arguments_[0], arguments_[1]));
    } else if (!suits(arguments_[0], preprocessor, arguments_[1])) {
      std::_Exit(EXIT_FAILURE);
    }
    return std::make_unique<ASTConsumer>();
  }
  bool ParseArgs(const CompilerInstance& /*compiler*/, const Words& arguments) override {
    arguments_ = arguments;
    return arguments.size() == 2;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }

 private:
  Words arguments_;
};

const FrontendPluginRegistry::Add<PreludeRecord> kPlugin(kName, "what nvcc's precompiled prelude depends on");

}  // namespace

bool hasPreludeRecord(const CompilerInstance& compiler) {
  const auto& arguments = compiler.getFrontendOpts().PluginArgs;
  const auto found = arguments.find(kName.str());
  return found != arguments.end() && !found->second.empty();
}

}  // namespace vernier::compiler
