#include "compiler/dialect/tolerance/x86_built_ins.h"

#include <llvm/Support/Path.h>

namespace vernier::compiler {
namespace {

using namespace clang;

struct BuiltIn {
  StringRef name;
  StringRef header;
};

constexpr BuiltIn kBuiltIns[] = {
    {"__rdtsc", "ia32intrin.h"},   {"_mm_prefetch", "xmmintrin.h"}, {"_mm_sfence", "xmmintrin.h"},
    {"_mm_getcsr", "xmmintrin.h"}, {"_mm_setcsr", "xmmintrin.h"},   {"_mm_clflush", "emmintrin.h"},
    {"_mm_lfence", "emmintrin.h"}, {"_mm_mfence", "emmintrin.h"},   {"_mm_pause", "emmintrin.h"}};

class Postponer : public PPCallbacks {
 public:
  explicit Postponer(Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

  void LexedFileChanged(FileID file, LexedFileChangeReason reason, SrcMgr::CharacteristicKind /*kind*/,
                        FileID /*previous*/, SourceLocation /*place*/) override {
    const SourceManager& sources = preprocessor_.getSourceManager();
    const OptionalFileEntryRef entry = sources.getFileEntryRefForID(file);
    if (reason != LexedFileChangeReason::EnterFile || !entry) return;
    for (const auto& [builtIn, id] : llvm::zip(kBuiltIns, ids_)) {
      if (file == sources.getMainFileID()) {
        IdentifierInfo& name = *preprocessor_.getIdentifierInfo(builtIn.name);
        id = name.getBuiltinID();
        if (id != 0) name.clearBuiltinID();
      } else if (id != 0 && llvm::sys::path::filename(entry->getName()) == builtIn.header) {
        preprocessor_.getIdentifierInfo(builtIn.name)->setBuiltinID(id);
      }
    }
  }

 private:
  Preprocessor& preprocessor_;
  std::array<unsigned, std::size(kBuiltIns)> ids_{};
};

}  // namespace

void postponeX86BuiltIns(Preprocessor& preprocessor) {
  preprocessor.addPPCallbacks(std::make_unique<Postponer>(preprocessor));
}

}  // namespace vernier::compiler
