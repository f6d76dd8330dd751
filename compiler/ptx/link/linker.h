// Links PTX modules and relocatable IR into one module of the front end's IR.
#pragma once

#include <deque>

#include "compiler/ptx/translate/module.h"

namespace vernier::compiler::ptx {

/// Owns the modules of its inputs until it links them, which it does once. One thread uses it.
class InputLinker {
 public:
  explicit InputLinker(LLVMContext& context) : context_(context) {}

  /// The text must outlive the linker.
  Status addPtx(const std::string& name, std::string_view text);
  Status addBitcode(const std::string& name, std::string_view bitcode);

  /// Whether any PTX declares a function. If none does, `link` has no use for what its library holds.
  bool mayNeedLibrary() const;

  /// Fails if two inputs define one symbol, or if a kernel needs one that neither they nor `library` define.
  Result<std::unique_ptr<Module>> link(const Module& library);

  /// Where a later stage names only a line of a PTX input, adds the column and the source line.
  Error withSourceLines(const Error& error) const;

 private:
  struct Input {
    std::string name;
    /// Only for PTX.
    std::optional<SourceText> source;
    TranslatedModule module;
  };
  struct Definition {
    const Input* input;
    GlobalValue* symbol;
  };

  static Error errorAt(const Input& input, StringRef symbol, const std::string& cause);
  Status collectDefinitions();
  Status resolve(const Input& input, GlobalValue& declared, const Module& library);
  Status checkResolved(Module& linked) const;

  LLVMContext& context_;
  std::deque<Input> inputs_;
  StringMap<Definition> definitions_;
  /// For each symbol that nothing defines, an input that declares it.
  StringMap<const Input*> unresolved_;
};

}  // namespace vernier::compiler::ptx
