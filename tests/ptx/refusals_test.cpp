// What the front end and the linker refuse, and where they say that the fault lies.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "compiler/ptx/link/linker.h"
#include "compiler/ptx/syntax/limits.h"
#include "tests/ptx/modules.h"

namespace vernier::tests {
namespace {

using namespace compiler::ptx;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr const char* kHeader = ".version 8.7\n.target sm_86\n.address_size 64\n";

/// The log, or else the IR. The inputs are named a.ptx, b.ptx and so on.
std::string outcomeOf(const std::vector<std::string>& texts) {
  llvm::LLVMContext context;
  InputLinker linker(context);
  char letter = 'a';
  for (const std::string& text : texts) {
    if (const Status added = linker.addPtx(formatted("{}.ptx", letter++), text); !added.ok())
      return added.error().message;
  }
  const auto linked = linker.link(llvm::Module("an empty library", context));
  if (!linked.ok()) return linked.error().message;
  std::string ir;
  llvm::raw_string_ostream(ir) << **linked;
  return ir;
}

std::string inKernel(const std::string& body) {
  return formatted("{}.entry k() {{\n.reg .b32 %r<4>; .reg .b64 %rd<4>; .reg .pred p;\n{}\n}}\n", kHeader, body);
}

std::string repeated(const std::string& text, size_t count) {
  return join(std::vector<std::string_view>(count, text), "");
}

/// A backquote in the text marks where the caret belongs.
void expectRefusal(std::string text, const std::string& cause) {
  const size_t mark = text.find('`');
  text.erase(mark, 1);
  const std::string before = text.substr(0, mark);
  const std::string position =
      formatted("a.ptx:{}:{}: error: ", std::ranges::count(before, '\n') + 1, mark - (before.rfind('\n') + 1) + 1);
  const std::string log = outcomeOf({text});
  EXPECT_THAT(log.substr(0, log.find('\n')), AllOf(StartsWith(position), HasSubstr(cause))) << text.substr(0, 400);
}

TEST(Refusals, TheLogHasThePositionTheCauseTheLineAndACaret) {
  EXPECT_EQ(outcomeOf({inKernel("\t/* größe */ add.s32 \t%r1, %r2, %r4;\r")}),
            "a.ptx:6:33: error: '%r4' is not declared, or not supported\n"
            "\t/* größe */ add.s32 \t%r1, %r2, %r4;\n"
            "\t                    \t          ^");
}

TEST(Refusals, ALongLineIsCutAroundTheCaret) {
  const std::string log = outcomeOf({inKernel(repeated("ret; ", 1000) + "oops; " + repeated("ret; ", 1000))});
  const std::vector<std::string> lines = splitList(log, "\n");
  ASSERT_EQ(lines.size(), 3U);
  EXPECT_THAT(lines[0], StartsWith("a.ptx:6:5001: "));
  EXPECT_LT(lines[1].size(), 250U);
  EXPECT_EQ(lines[1].find("oops"), log.size() - log.rfind('\n') - 2);
}

TEST(Refusals, TheHeaderMustBeOneThatIsSupported) {
  expectRefusal("`", "'.version'");
  expectRefusal("`__global__ void k() {}", "expected '.version'");
  expectRefusal(".version `9.1\n.target sm_86", "PTX 9.1 is not supported; the versions are 1.4 to 9.0");
  expectRefusal(".version `8\n.target sm_86", "a version such as 8.7");
  expectRefusal(".version 8.0\n`.entry k() {}", "'.target'");
  expectRefusal(".version 8.0\n.target `sm_90x", "a target such as sm_86");
  expectRefusal(".version 1.4\n.target sm_10, `map_f64_to_f32\n.global .f64 d;", "'map_f64_to_f32' is not supported");
  expectRefusal(".version 3.2\n.target sm_20\n.address_size `32", "only 64-bit addresses");
}

TEST(Refusals, InstructionsPointAtTheirFault) {
  const std::pair<std::string, std::string> cases[] = {
      {"`frobnicate.b32 %r1;", "'frobnicate' is unknown"},
      {"`mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%rd1};", "shape .m16n8k4 and the types '.f64.f64.f64.f64'"},
      {"`mma.sync.aligned.m16n8k8.row.col.f16.bf16.bf16.f16 {%r1};", "no such matrix instruction"},
      {"`mma.sync.aligned.m8n8k16.col.col.s32.s8.s8.s32 {%r1};", "A must be .row"},
      {"`wmma.load.a.sync.aligned.col.m8n8k32.s4 {%r1}, [%rd1];", "A must be .row"},
      {"wmma.load.a.sync.aligned.row.m16n16k16.f16 `{%r1}, [%rd1];", "8 values in braces"},
      {"mma.sp.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 %r1, {%r1, %r1}, %r1, %r1, %r1, `2;", "constant below 2"},
      {"add`.odd.s32 %r1, %r1, 1;", "'.odd' is not supported"},
      {"add.s32 %r1, %r1 `1;", "expected ';', not '1'"},
      {"add.s32 %r1, %r1, 1\n`ret;", "expected ';', not 'ret'"},
      {"`add.s32 %r1, %r1;", "operand 3 is missing"},
      {"neg.s32 %r1, %r1, `%r1;", "it has 3 operands, and takes 2"},
      {"add.s64 %rd1, `%r1, 1;", "'%r1' has 32 bits, and this needs 64"},
      {"mul.wide.s32 `%r1, %r1, 1;", "the result has 64"},
      {"@`%r1 ret;", "not a predicate"},
      {"mov.b32 `3, %r1;", "needs a register"},
      {"mov.b32 %r1, `%r01;", "not declared"},
      {"mov.b32 %r1, `0x1g;", "not a number"},
      {"mov.b32 %r1, 1 / `0;", "divided by zero"},
      {"mov.b32 %r1, `%envreg32;", "'%envreg32' is not declared, or not supported"},
      {"bar.sync `16;", "the numbers 0 to 15"},
      {"bar.sync 1, `48;", "a multiple of 32"},
      {"bar.arrive 1, `0;", "not 0"},
      {"`bar.arrive 1;", "operand 2 is missing"},
      {"`vmad.s32.s32.s32 %r1, -%r1, %r1, -%r1;", "not both"},
      {"ld.global.v2.b32 `{%r1}, [%rd1];", "2 values in braces"},
      {"ld.global.b32 %r1, [`%r1];", "needs 64"},
      {".shared .b32 s; ld.global.b32 %r1, [`s];", "another state space"},
      {"{ inner: } bra `inner;", "no label 'inner'"},
      {"again: `again:", "defined twice"},
      {"brx.idx %r1, `p;", ".branchtargets"},
      {"call `nowhere;", "not a function"},
      {"call `k;", "is a kernel"},
      {"call `%rd1, (%r1);", "prototype"},
      {"s: .callprototype _ (.param .b32 _); call `%rd1, (), s;", "the call has 0 arguments"},
      {"s: .callprototype _ (.param .b32 _); .param .b64 a; call %rd1, (`a), s;", "'a' has 8 bytes"},
      {"tex.2d.v4.f32.f32 {_, _, _, _}, [%rd1, {%r1, %r1}], {1, 1}, `0.5;", "a depth comparison"},
      {"`/* no end", "the comment has no end"},
      {"`\x01", "the byte 0x1"},
  };
  for (const auto& [body, cause] : cases) expectRefusal(inKernel(body), cause);
}

TEST(Refusals, WhatNoLaterGpuTakesEitherFailsTheModule) {
  const std::string start = ".version 9.0\n.target sm_100a\n.entry k() { .reg .b32 %r;\n";
  expectRefusal(start + "`frobnicate %r; }", "'frobnicate' is unknown");
  expectRefusal(start + "mov.b32 %r, `%s; }", "'%s' is not declared");
  expectRefusal(start + "mov.b32 `%s, %r; }", "'%s' is not a register");
  expectRefusal(start + "bra `nowhere; }", "no label");
}

TEST(Refusals, WhatVernierLacksIsLeftToTheLaunch) {
  const std::pair<std::string, std::string> cases[] = {
      {"mma.sync.aligned.m16n8k32.row.col.f32.e4m3.e4m3.f32 {%r1};",
       "'mma.sync.aligned.m16n8k32.row.col.f32.e4m3.e4m3.f32' is not"},
      {"stmatrix.sync.aligned.m8n8.x1.b16 [%rd1], {%r1};", "stmatrix"},
      {"@p barrier.cluster.arrive;", "'barrier.cluster.arrive' is not supported"},
      {"mov.b32 %r1, %cluster_ctarank;", "'%cluster_ctarank'"},
      {"tcgen05.ld.sync.aligned.16x64b.x1.b32 {%r1}, [%r2];", "'tcgen05'"},
  };
  for (const auto& [body, cause] : cases)
    EXPECT_THAT(outcomeOf({inKernel(body)}), AllOf(HasSubstr("\"vernier.refusal\"=\"a.ptx:6:"), HasSubstr(cause)));
}

TEST(Refusals, DeclarationsPointAtTheirFault) {
  const std::pair<std::string, std::string> cases[] = {
      {".global .b32 a;\n.global .b32 `a;", "defined on line 4 already"},
      {".func f(.param .b32 a);\n.func `f(.param .b64 a) {}", "declared differently on line 4"},
      {".global .b32 a[2] = {1, 2, `3};", "too many values"},
      {".global .b32 a; .global .b32 b = `a;", "64-bit"},
      {".global .b64 a = `b;", "'b' is not declared"},
      {".shared .b32 s; .global .b64 a = `s;", "not a constant"},
      {".global .b8 a[1] = {0xff(`a)};", "all eight bytes"},
      {".shared .b32 s `= 1;", "initialiser"},
      {".global .align `3 .b32 a;", "power of two"},
      {".global `.samplerref s;", "use a .global .texref"},
      {".global .texref t `= { filter_mode = nearest };", "cuTexRefSet"},
      {".entry k(`.param .b8 open[]) {}", "only the last parameter of a .func"},
      {".global .b32 `__vernier_heap;", "reserved"},
      {".entry k() `.frobnicate 2 {}", "'.frobnicate'"},
      {".entry k() { ret;`\n\n", "the text ends where '}' should come"},
  };
  for (const auto& [text, cause] : cases) expectRefusal(kHeader + text, cause);
}

TEST(Limits, EachIsNamedWhereItIsPassed) {
  expectRefusal(inKernel(".reg .b32 %x<`4000000000>;"), "more than 4194304 names");
  expectRefusal(inKernel(repeated("{", kDeepestNesting) + "`" + repeated("{", 100000)), "nested more than 64");
  expectRefusal(inKernel("mov.b32 %r1, " + repeated("(", kDeepestNesting + 1) + "`" + repeated("(", 100000)),
                "nested more than 64");
  expectRefusal(inKernel(".local .b8 `a[524289];"), "the limit for .local is 524288 bytes");
  expectRefusal(inKernel(".shared .b32 `a[12289];"), "the limit for .shared is 49152 bytes");
  expectRefusal(formatted("{}.global .b64 `a[0x100000][0x100000][0x1000000];", kHeader), "too large");
  expectRefusal(formatted("{}.global .b8 a{}`[1];", kHeader, repeated("[1]", kDeepestNesting)), "64 dimensions");
  expectRefusal(formatted("{}.global .b8 a[1 << 30], `b;", kHeader), "the limit is 1073741824");
  expectRefusal(formatted("{}.const .b8 a[40000], `b[40000];", kHeader), "the limit is 65536");
  expectRefusal(formatted("{}.func f({}`.reg .b8 a);", kHeader, repeated(".reg .b8 a,", kMostParameters)),
                "8192 parameters");
  EXPECT_THAT(outcomeOf({inKernel("ret" + repeated(".uni", kMostSyntaxItems))}), HasSubstr("more than 8388608"));
  EXPECT_THAT(outcomeOf({std::string(kMostTextBytes + 1, ' ')}), HasSubstr("the limit is 268435456"));
}

TEST(Limits, WhatIsAtALimitLoads) {
  const std::string body = formatted("{}mov.b32 %x4194303, 1;{}", repeated("{ .reg .b32 %x<4194304>;", kDeepestNesting),
                                     repeated("}", kDeepestNesting));
  EXPECT_THAT(outcomeOf({inKernel(body) + ".global .b8 a[1 << 30] = {1};"}), HasSubstr("define internal ptx_kernel"));
}

TEST(TextVariants, EachLoadsLikeTheCleanFile) {
  const std::string clean = ptxModule("old") + ".pragma \"x\";";
  const auto with = [&](char old, const std::string& replacement) {
    std::string text;
    for (const char character : clean) text += character == old ? replacement : std::string(1, character);
    return text;
  };
  const std::string expected = outcomeOf({clean});
  ASSERT_THAT(expected, HasSubstr("ptx_kernel void @run"));
  for (const std::string& variant :
       {with('\n', "\r\n"), with(' ', "\t"), with('\n', " // größe 大小 \xff\n"), with(',', "/* é */,"),
        "\xef\xbb\xbf" + clean, clean + '\0', clean + "// no end"}) {
    EXPECT_EQ(outcomeOf({variant}), expected);
  }
}

std::string calling(const std::string& name) {
  return formatted("{}.extern .func `{}();\n.entry k() {{ call {}; }}", kHeader, name, name);
}

TEST(Linking, WhatIsUnresolvedIsNamedAsInItsSource) {
  expectRefusal(calling("plain"), "the function 'plain' is used, and no input defines it");
  expectRefusal(calling("__nv_nothing"), "'__nv_nothing'");
  expectRefusal(calling("_ZN2ns5scaleEPfi"), "'ns::scale(float*, int)'");
  expectRefusal(calling("_ZN4core9panicking5panic17h0123456789abcdefE"), "'core::panicking::panic'");
  expectRefusal(calling("_ZN28_$LT$T$u20$as$u20$a_$__$_Add$GT$3add17h0123456789abcdefE"), "'<T as a::Add>::add'");
  expectRefusal(calling("_RNvCs1234_7mycrate3foo"), "'mycrate::foo'");
  expectRefusal(formatted("{}.extern .global .b32 `_ZN2ns1vE; .visible .global .b64 p = _ZN2ns1vE;", kHeader),
                "the variable 'ns::v'");
  expectRefusal(formatted("{}.extern .func `__nv_sinf();\n.entry k() {{ call __nv_sinf; }}", kHeader),
                "does not match");
}

TEST(Linking, OnlyOneStrongDefinitionMayHaveAName) {
  const auto defining = [](const char* linkage, int value) {
    return formatted("{}{} .global .b8 v = {};", kHeader, linkage, value);
  };
  EXPECT_THAT(outcomeOf({defining(".visible", 'A'), defining(".visible", 'B')}),
              StartsWith("b.ptx:4:22: error: 'v' is defined in 'a.ptx' already"));
  EXPECT_THAT(outcomeOf({defining(".weak", 'A'), defining(".visible", 'B')}),
              AllOf(HasSubstr("c\"B\""), Not(HasSubstr("c\"A\""))));
  EXPECT_THAT(outcomeOf({defining("", 'A'), defining("", 'B')}), AllOf(HasSubstr("c\"A\""), HasSubstr("c\"B\"")));
}

TEST(Linking, ADeclarationMustMatchItsDefinition) {
  const std::string caller = formatted("{}.extern .func f();\n.entry k() {{ call f; }}", kHeader);
  EXPECT_THAT(outcomeOf({caller, formatted("{}.visible .func f() {{}}", kHeader)}), HasSubstr("define void @f()"));
  EXPECT_THAT(outcomeOf({caller, formatted("{}.func f() {{}}", kHeader)}), HasSubstr("no input defines it"));
  for (const char* other :
       {".visible .func f(.param .b32 a) {}", ".visible .global .b32 f;", ".visible .entry f() {}"}) {
    EXPECT_THAT(outcomeOf({caller, formatted("{}{}", kHeader, other)}),
                StartsWith("a.ptx:4:15: error: the declaration of 'f' does not match its definition in 'b.ptx'"));
  }
}

}  // namespace
}  // namespace vernier::tests
