#include "compiler/support/shares.h"

#include <gtest/gtest.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/Support/SourceMgr.h>

#include "common/text.h"
#include "compiler/support/passes.h"

namespace vernier::compiler {
namespace {

/// Three local functions that call each other and use one local variable.
std::unique_ptr<Module> moduleWith(size_t storesInEach, LLVMContext& context) {
  std::string text = "@0 = private global i32 0\n";
  for (int number = 0; number < 3; ++number) {
    text += formatted("define internal void @f{}() {{\n call void @f{}()\n", number, (number + 1) % 3);
    for (size_t store = 0; store < storesInEach; ++store) text += "store i32 1, ptr @0\n";
    text += "ret void }\n";
  }
  SMDiagnostic problem;
  return parseAssemblyString(text, problem, context);
}

TEST(Shares, ASmallModuleStaysAsItIs) {
  LLVMContext context;
  const auto module = moduleWith(100, context);
  EXPECT_EQ(divideIntoShares(*module).size(), 1U);
  EXPECT_TRUE(module->getFunction("f0")->hasLocalLinkage());
}

TEST(Shares, ExactlyOneDefinesEachSymbolAndHidesIt) {
  std::map<std::string, int> definitions;
  for (size_t kept = 0; kept < 2; ++kept) {
    LLVMContext context;
    const auto module = moduleWith(9000, context);
    const Shares shares = divideIntoShares(*module);
    ASSERT_EQ(shares.size(), 2U);
    keepShare(*module, shares, kept);
    EXPECT_TRUE(verify(*module, "dividing").ok());
    for (const GlobalValue& symbol : module->global_values()) {
      definitions[symbol.getName().str()] += symbol.isDeclaration() ? 0 : 1;
      EXPECT_TRUE(symbol.isDeclaration() || symbol.hasHiddenVisibility());
    }
  }
  EXPECT_EQ(definitions, (std::map<std::string, int>{{"f0", 1}, {"f1", 1}, {"f2", 1}, {"unnamed.shared", 1}}));
}

}  // namespace
}  // namespace vernier::compiler
