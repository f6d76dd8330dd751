// libnvvm and libdevice.
#include <nvvm.h>

#include <cmath>

#include "common/system/files.h"
#include "common/text.h"
#include "tests/driver/support.h"

namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::Not;
using vernier::formatted;
using Words = std::vector<const char*>;

constexpr const char* kTriple = "target triple = \"nvptx64-nvidia-cuda\"\n";

std::string moduleOf(const std::string& text, const std::string& version = "i32 2, i32 0") {
  return kTriple + text + "\n!nvvmir.version = !{!0}\n!0 = !{" + version + "}\n";
}

/// In the syntax of LLVM 7. The steps of the kernel `k` can use %out and %lane, and start in line 4.
std::string kernelOf(const std::string& steps, const std::string& declarations = "") {
  return moduleOf("define void @k(i32* %out) {\n%lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()\n" + steps +
                  "\nret void\n}\ndeclare i32 @llvm.nvvm.read.ptx.sreg.tid.x()\n" + declarations +
                  "\n!nvvm.annotations = !{!1}\n!1 = !{void (i32*)* @k, !\"kernel\", i32 1}");
}

/// Its thread stores the %n that the steps leave.
std::string kernelGiving(const std::string& steps, const std::string& declarations = "") {
  return kernelOf(steps + "\n%own = getelementptr i32, i32* %out, i32 %lane\nstore i32 %n, i32* %own", declarations);
}

class Nvvm : public DriverTest {
 protected:
  void TearDown() override {
    nvvmDestroyProgram(&program);
    DriverTest::TearDown();
  }

  void create(const std::vector<std::string>& modules, const std::vector<std::string>& lazy = {}) {
    nvvmDestroyProgram(&program);
    ASSERT_EQ(nvvmCreateProgram(&program), NVVM_SUCCESS);
    for (const std::string& module : modules)
      ASSERT_EQ(nvvmAddModuleToProgram(program, module.data(), module.size(), "mine.ll"), NVVM_SUCCESS);
    for (const std::string& module : lazy)
      ASSERT_EQ(nvvmLazyAddModuleToProgram(program, module.data(), module.size(), nullptr), NVVM_SUCCESS);
  }

  nvvmResult verify(Words options = {}) const { return nvvmVerifyProgram(program, options.size(), options.data()); }
  nvvmResult compile(Words options = {}) const { return nvvmCompileProgram(program, options.size(), options.data()); }

  std::string fetch(auto getSize, auto get) const {
    size_t bytes = 0;
    EXPECT_EQ(getSize(program, &bytes), NVVM_SUCCESS);
    std::string contents(bytes, '?');
    EXPECT_EQ(get(program, contents.data()), NVVM_SUCCESS);
    EXPECT_TRUE(contents.ends_with('\0'));
    return contents.substr(0, bytes - 1);
  }

  std::string log() const { return fetch(nvvmGetProgramLogSize, nvvmGetProgramLog); }
  std::string result() const { return fetch(nvvmGetCompiledResultSize, nvvmGetCompiledResult); }

  std::string ptx(Words options = {}) const {
    options.insert(options.begin(), "-arch=compute_86");
    EXPECT_EQ(compile(options), NVVM_SUCCESS) << log();
    return result();
  }

  static CUfunction kernelIn(const std::string& image) {
    CUmodule module = nullptr;
    EXPECT_DRIVER(cuModuleLoadData(&module, image.data()));
    return find(module, "k");
  }

  static std::vector<int> resultsOf(const std::string& image, unsigned threads) {
    const CUdeviceptr out = upload(std::vector(threads, -1));
    EXPECT_DRIVER(launch(kernelIn(image), threads, out));
    return download(out, threads);
  }

  nvvmProgram program = nullptr;
};

TEST_F(Nvvm, HasTheVersionsAndCodesOfCuda) {
  std::array<int, 6> numbers{};
  EXPECT_EQ(nvvmVersion(numbers.data(), &numbers[1]), NVVM_SUCCESS);
  EXPECT_EQ(nvvmIRVersion(&numbers[2], &numbers[3], &numbers[4], &numbers[5]), NVVM_SUCCESS);
  EXPECT_THAT(numbers, ElementsAre(2, 0, 2, 0, 3, 2));
  EXPECT_STREQ(nvvmGetErrorString(NVVM_ERROR_INVALID_IR), "NVVM_ERROR_INVALID_IR");
  EXPECT_EQ(nvvmCreateProgram(nullptr), NVVM_ERROR_INVALID_PROGRAM);
  EXPECT_EQ(compile(), NVVM_ERROR_INVALID_PROGRAM);
  create({}, {kernelOf("")});
  EXPECT_EQ(nvvmAddModuleToProgram(program, nullptr, 1, nullptr), NVVM_ERROR_INVALID_INPUT);
  EXPECT_EQ(compile(), NVVM_ERROR_NO_MODULE_IN_PROGRAM);
  EXPECT_EQ(compile({nullptr}), NVVM_ERROR_INVALID_OPTION);
}

TEST_F(Nvvm, SaysWhatIsWrongWithAProgram) {
  const std::pair<std::string, const char*> mistakes[] = {
      {kernelOf("frobnicate"), "mine.ll:4:1: error"},
      {kernelOf("%a = add i32 %b, 1\n%b = add i32 %a, 1"), "does not dominate"},
      {kernelOf("call void @llvm.nvvm.odd()", "declare void @llvm.nvvm.odd()"), "'llvm.nvvm.odd' is not supported"},
      {kernelOf("call void @llvm.nvvm.membar(i32 9)", "declare void @llvm.nvvm.membar(i32)"), "has no mode 9"},
      {kernelOf("call void @llvm.nvvm.vote.sync()", "declare void @llvm.nvvm.vote.sync()"), "has the type"},
      {kernelOf("call i32 @__nv_sinf(i32 1)", "declare i32 @__nv_sinf(i32)"), "has the type 'float (float)'"},
      {moduleOf("").substr(std::string_view(kTriple).size()), "has to be 'nvptx64-nvidia-cuda'"},
      {"BC\xc0\xde cut", "mine.ll: error"}};
  for (const auto& [module, message] : mistakes) {
    create({module});
    EXPECT_EQ(verify(), NVVM_ERROR_INVALID_IR) << message;
    EXPECT_EQ(compile(), NVVM_ERROR_COMPILATION) << message;
    EXPECT_THAT(log(), HasSubstr(message));
    EXPECT_EQ(result(), "");
  }
  for (const char* version : {"i32 1, i32 8", "i32 2, i32 1", "i32 2, i32 0, i32 4, i32 0"}) {
    create({moduleOf("", version)});
    EXPECT_EQ(verify(), NVVM_ERROR_IR_VERSION_MISMATCH) << version;
  }
  create({kernelOf(""), kernelOf("")});
  EXPECT_EQ(verify(), NVVM_ERROR_INVALID_IR);
  EXPECT_THAT(log(), HasSubstr("'k'"));
}

TEST_F(Nvvm, AnInstructionThatTheArchitectureLacksIsAnError) {
  create({kernelGiving("%n = call i32 @llvm.nvvm.match.any.sync.i32(i32 -1, i32 %lane)",
                       "declare i32 @llvm.nvvm.match.any.sync.i32(i32, i32)")});
  EXPECT_EQ(compile({"-arch=compute_60"}), NVVM_ERROR_COMPILATION);
  EXPECT_THAT(log(), HasSubstr("match.any"));
  EXPECT_EQ(compile({"-arch=compute_70"}), NVVM_SUCCESS);
  EXPECT_EQ(log(), "");
}

TEST_F(Nvvm, OptionsChooseTheInstructions) {
  create({moduleOf(R"(declare float @__nv_sqrtf(float)
    define float @f(float %x, float %y) {
      %variable = alloca float
      store float %x, float* %variable
      %product = fmul float %x, %y
      %sum = fadd float %product, 1.0
      %quotient = fdiv float %sum, %y
      %root = call float @__nv_sqrtf(float %quotient)
      ret float %root
    })")});
  EXPECT_THAT(ptx(), AllOf(HasSubstr(".visible .func"), HasSubstr("fma.rn.f32"), HasSubstr("div.rn.f32"),
                           HasSubstr("sqrt.rn.f32"), Not(HasSubstr(".local"))));
  EXPECT_THAT(ptx({"-ftz=1", "-prec-div=0", "-prec-sqrt=0"}),
              AllOf(HasSubstr("fma.rn.ftz.f32"), HasSubstr("div.full.ftz.f32"), HasSubstr("sqrt.approx.ftz.f32")));
  EXPECT_THAT(ptx({"-fma=0"}), AllOf(HasSubstr("mul.rn.f32"), Not(HasSubstr("fma."))));
  EXPECT_THAT(ptx({"-opt=0", "-g", "-jump-table-density=50"}), AllOf(HasSubstr(".local"), Not(HasSubstr("fma."))));
  EXPECT_THAT(ptx({"-arch=compute_120a"}), HasSubstr(".target sm_120a"));
  for (const char* option : {"-ftz=2", "-arch=sm_86", "-opt", "-made-up"}) {
    EXPECT_EQ(compile({option}), NVVM_ERROR_INVALID_OPTION);
    EXPECT_THAT(log(), HasSubstr(std::string(option) + " is an unsupported option"));
  }
}

TEST_F(Nvvm, LinksWhatIsNeededOfLazyModules) {
  const auto adding = [](const std::string& name, const std::string& callee) {
    return "declare i32 @" + callee + "()\ndefine " + name + "() {\n%n = call i32 @" + callee +
           "()\n%sum = add i32 %n, 1\nret i32 %sum\n}";
  };
  create({moduleOf("@table = global i32 5"), moduleOf(adding("linkonce_odr i32 @outer", "middle")),
          kernelGiving("%n = call i32 @outer()", "declare i32 @outer()")},
         {moduleOf("define i32 @inner() { ret i32 40 }\ndefine void @unwanted() { ret void }"),
          moduleOf(adding("i32 @middle", "inner"))});
  EXPECT_THAT(ptx(), AllOf(HasSubstr("table"), Not(HasSubstr("unwanted")), Not(HasSubstr(".func"))));
  EXPECT_EQ(resultOf(result()), 42);
}

TEST_F(Nvvm, LtoIrLinksWithPtx) {
  create({moduleOf("define i32 @other() { ret i32 9 }")});
  std::string text = ptx();
  create({kernelGiving("%n = call i32 @other()", "declare i32 @other()")});
  std::string ir = ptx({"-gen-lto"});
  CUlinkState link = nullptr;
  void* image = nullptr;
  size_t bytes = 0;
  EXPECT_DRIVER(cuLinkCreate(0, nullptr, nullptr, &link));
  EXPECT_DRIVER(cuLinkAddData(link, CU_JIT_INPUT_PTX, text.data(), text.size(), "text", 0, nullptr, nullptr));
  EXPECT_DRIVER(cuLinkAddData(link, CU_JIT_INPUT_FATBINARY, ir.data(), ir.size(), "ir", 0, nullptr, nullptr));
  EXPECT_DRIVER(cuLinkComplete(link, &image, &bytes));
  EXPECT_EQ(resultOf({static_cast<char*>(image), bytes}), 9);
  EXPECT_DRIVER(cuLinkDestroy(link));
}

TEST_F(Nvvm, ReadsAttributesThatLlvm7WroteWithNoType) {
  create({kernelGiving(R"(%pair = alloca {i32, i32}
    store {i32, i32} {i32 3, i32 4}, {i32, i32}* %pair
    call void @"clear, byval"(i32* noalias sret %out, {i32, i32}* nocapture byval align 4 %pair) ; byval "
    %first = bitcast {i32, i32}* %pair to i32*
    %n = load i32, i32* %first)",
                       R"(define internal void @"clear, byval"(i32* sret %byval, {i32, i32}* byval %pair) {
    store {i32, i32} zeroinitializer, {i32, i32}* %pair
    ret void })")});
  EXPECT_EQ(resultOf(ptx()), 3);
}

TEST_F(Nvvm, WarpIntrinsicsTakeTheirModeAsAnOperand) {
  const std::string functions = R"(
    declare {i32, i1} @llvm.nvvm.shfl.sync.i32(i32, i32, i32, i32, i32)
    declare {i32, i1} @llvm.nvvm.vote.sync(i32, i32, i1)
    declare {i32, i1} @llvm.nvvm.match.all.sync.i64(i32, i64)
    define internal i32 @shuffled(i32 %mode, i32 %lane, i32 %clamp) {
      %both = call {i32, i1} @llvm.nvvm.shfl.sync.i32(i32 15, i32 %mode, i32 %lane, i32 1, i32 %clamp)
      %value = extractvalue {i32, i1} %both, 0
      ret i32 %value
    })";
  const auto run = [&](const std::string& steps, const char* level = "-opt=3") {
    create({kernelGiving(steps, functions)});
    return resultsOf(ptx({level}), 4);
  };
  EXPECT_THAT(run("%n = call i32 @shuffled(i32 0, i32 %lane, i32 3)"), ElementsAre(1, 1, 1, 1));
  EXPECT_THAT(run("%n = call i32 @shuffled(i32 1, i32 %lane, i32 0)", "-opt=0"), ElementsAre(0, 0, 1, 2));
  EXPECT_THAT(run("%n = call i32 @shuffled(i32 3, i32 %lane, i32 3)"), ElementsAre(1, 0, 3, 2));
  EXPECT_THAT(run(R"(%odd = trunc i32 %lane to i1
    %vote = call {i32, i1} @llvm.nvvm.vote.sync(i32 -1, i32 3, i1 %odd)
    %ballot = extractvalue {i32, i1} %vote, 0
    %some = call {i32, i1} @llvm.nvvm.vote.sync(i32 -1, i32 1, i1 %odd)
    %any = extractvalue {i32, i1} %some, 1
    %match = call {i32, i1} @llvm.nvvm.match.all.sync.i64(i32 -1, i64 7)
    %present = extractvalue {i32, i1} %match, 0
    %high = shl i32 %present, 4
    %both = or i32 %high, %ballot
    %n = select i1 %any, i32 %both, i32 0)"),
              testing::Each(0xfa));
}

TEST_F(Nvvm, KernelsWaitForTheirGridThroughTheDeviceRuntime) {
  create({kernelOf(R"(%grid = call i64 @cudaCGGetIntrinsicHandle(i32 1)
    %rank = alloca i32
    %size = alloca i32
    %unused = alloca i32
    call i32 @cudaCGGetRank(i32* %rank, i32* %unused, i64 %grid)
    call i32 @cudaCGGetSize(i32* %size, i32* %unused, i64 %grid)
    %index = load i32, i32* %rank
    %count = load i32, i32* %size
    %last = sub i32 %count, 1
    %opposite = sub i32 %last, %index
    %from = getelementptr i32, i32* %out, i32 %opposite
    %to = getelementptr i32, i32* %out, i32 %index
    %value = load i32, i32* %from
    call i32 @cudaCGSynchronize(i64 %grid, i32 0)
    store i32 %value, i32* %to)",
                   R"(declare i64 @cudaCGGetIntrinsicHandle(i32)
    declare i32 @cudaCGSynchronize(i64, i32)
    declare i32 @cudaCGGetRank(i32*, i32*, i64)
    declare i32 @cudaCGGetSize(i32*, i32*, i64))")});
  CUfunction kernel = kernelIn(ptx());
  CUdeviceptr values = upload<int>({1, 2, 3, 4});
  void* argument = &values;
  for (int turn = 0; turn < 3; ++turn)
    EXPECT_DRIVER(cuLaunchCooperativeKernel(kernel, 2, 1, 1, 2, 1, 1, 0, nullptr, &argument));
  EXPECT_THAT(download(values, 4), ElementsAre(4, 3, 2, 1));
}

TEST_F(Nvvm, DebugMetadataGivesLinesOrSections) {
  const auto withKind = [](const std::string& kind) {
    return moduleOf(R"(define void @f(i32* %p) !dbg !4 {
      store i32 1, i32* %p, !dbg !5
      ret void, !dbg !5
    }
    !llvm.module.flags = !{!1}
    !llvm.dbg.cu = !{!3}
    !1 = !{i32 2, !"Debug Info Version", i32 3}
    !2 = !DIFile(filename: "model.py", directory: "/home")
    !4 = distinct !DISubprogram(name: "f", file: !2, line: 6, type: !DISubroutineType(types: !{}), isDefinition: true, unit: !3)
    !5 = !DILocation(line: 7, column: 1, scope: !4)
    !3 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, emissionKind: )" +
                    kind + ")");
  };
  create({withKind("DebugDirectivesOnly")});
  EXPECT_THAT(ptx(), AllOf(ContainsRegex(R"(\.loc\s+1 7 1)"), HasSubstr("model.py"), Not(HasSubstr(".debug_info"))));
  create({withKind("FullDebug")});
  EXPECT_THAT(ptx({"-g", "-opt=0"}), HasSubstr(".debug_info"));
}

std::string replaced(std::string text, std::string_view old, std::string_view with) {
  for (size_t at = text.find(old); at != std::string::npos; at = text.find(old, at + with.size()))
    text.replace(at, old.size(), with);
  return text;
}

/// A function of libdevice whose operands all have one type.
struct Function {
  std::string name;
  std::string result;
  std::string operand;
  int operands = 1;
};

std::vector<Function> roundedFunctions() {
  const std::pair<std::string, std::string> integers[] = {
      {"int", "i32"}, {"uint", "i32"}, {"ll", "i64"}, {"ull", "i64"}};
  std::vector<Function> functions{{"double2float", "float", "double"},
                                  {"fma", "double", "double", 3},
                                  {"fmaf", "float", "float", 3},
                                  {"fmaf_ieee", "float", "float", 3}};
  for (const std::string real : {"float", "double"}) {
    for (const char* name : {"add", "sub", "mul", "div"})
      functions.push_back({real.substr(0, 1) + name, real, real, 2});
    for (const char* name : {"rcp", "sqrt"}) functions.push_back({real.substr(0, 1) + name, real, real});
    for (const auto& [name, type] : integers) {
      functions.push_back({formatted("{}2{}", real, name), type, real});
      functions.push_back({formatted("{}2{}", name, real), real, type});
    }
  }
  return functions;
}

TEST_F(Nvvm, LibdeviceRoundsAsTheDeviceLibraryDoes) {
  // Lane 0 has negative operands.
  std::string steps = R"(%wide = zext i32 %lane to i64
    %scaled = mul i64 %wide, 2469135780246913578
    %i64 = sub i64 %scaled, 1234567890123456789
    %i32 = trunc i64 %i64 to i32
    %big = sitofp i64 %i64 to double
    %double = fmul double %big, 3.0e-18
    %float = fptrunc double %double to float
  )";
  std::string declarations;
  std::vector<std::string> names;
  for (const Function& function : roundedFunctions()) {
    for (const char* mode : {"rn", "rz", "rd", "ru"}) {
      const std::string& name = names.emplace_back(formatted("{}_{}", function.name, mode));
      std::string operands = formatted("{0} %{0}", function.operand);
      if (function.operands > 1) operands += formatted(", {} 0x3FD5555560000000", function.operand);
      if (function.operands > 2) operands += formatted(", {} 100.0", function.operand);
      declarations += formatted("declare {} @__nv_{}({})\n", function.result, name,
                                vernier::join(std::vector(function.operands, function.operand), ", "));
      steps += formatted(R"(%{0} = call {1} @__nv_{0}({2})
        %{0}.row = getelementptr [4 x i64], ptr %out, i32 {3}, i32 %lane
        store {1} %{0}, ptr %{0}.row
      )",
                         name, function.result, operands, names.size() - 1);
    }
  }
  // Under another name a call stays in the PTX, where the linker gives it the device library's code.
  const auto resultsWith = [&](const char* prefix) {
    create({replaced(kernelOf(steps, declarations), "__nv_", prefix)});
    const CUdeviceptr out = upload(std::vector<uint64_t>(4 * names.size()));
    EXPECT_DRIVER(launch(kernelIn(replaced(ptx(), prefix, "__nv_")), 4, out));
    return download<uint64_t>(out, 4 * names.size());
  };
  const std::vector<uint64_t> expected = resultsWith("hidden_");
  const std::vector<uint64_t> actual = resultsWith("__nv_");
  EXPECT_THAT(result(), Not(HasSubstr("call")));
  for (size_t index = 0; index < actual.size(); ++index) EXPECT_EQ(actual[index], expected[index]) << names[index / 4];
}

TEST_F(Nvvm, LibdevicesFastFunctionsAreClose) {
  const std::tuple<const char*, const char*, double> functions[] = {{"sinf", "", std::sin(1.25)},
                                                                    {"cosf", "", std::cos(1.25)},
                                                                    {"tanf", "", std::tan(1.25)},
                                                                    {"logf", "", std::log(1.25)},
                                                                    {"log2f", "", std::log2(1.25)},
                                                                    {"log10f", "", std::log10(1.25)},
                                                                    {"expf", "", std::exp(1.25)},
                                                                    {"exp10f", "", std::pow(10, 1.25)},
                                                                    {"powf", ", float 3.0", std::pow(1.25, 3)},
                                                                    {"fdividef", ", float 3.0", 1.25 / 3}};
  std::string steps = "%x = load float, ptr %out\n";
  std::string declarations;
  int place = 0;
  for (const auto& [name, second, value] : functions) {
    declarations += formatted("declare float @__nv_fast_{}(float{})\n", name, *second != '\0' ? ", float" : "");
    steps += formatted(R"(%{0} = call float @__nv_fast_{0}(float %x{1})
      %{0}.place = getelementptr float, ptr %out, i32 {2}
      store float %{0}, ptr %{0}.place
    )",
                       name, second, place++);
  }
  create({kernelOf(steps, declarations)});
  const CUdeviceptr out = upload(std::vector(place, 1.25F));
  EXPECT_DRIVER(launch(kernelIn(ptx({"-ftz=1"})), 1, out));
  const std::vector<float> results = download<float>(out, place);
  place = 0;
  for (const auto& [name, second, value] : functions) EXPECT_NEAR(results[place++], value, 1e-5 * value) << name;
}

TEST_F(Nvvm, LibdeviceIsOursWhicheverIsAdded) {
  const std::string kernel = kernelGiving(R"(%x = uitofp i32 %lane to float
    %sine = call float @__nv_sinf(float %x)
    %cosine = alloca float
    call i8* @__nv_sincosf(float %x, float* %cosine, float* %cosine)
    %stored = load float, float* %cosine
    %sum = call float @__nv_fadd_ru(float %sine, float %stored)
    %scaled = fmul float %sum, 1000.0
    %n = call i32 @__nv_float2int_rd(float %scaled))",
                                          R"(declare float @__nv_sinf(float)
    declare i8* @__nv_sincosf(float, float*, float*)
    declare float @__nv_fadd_ru(float, float)
    declare i32 @__nv_float2int_rd(float))");
  create({kernel}, {vernier::readFile(VERNIER_LIBDEVICE).take()});
  const std::string ours = ptx();
  EXPECT_THAT(ours, AllOf(HasSubstr("add.rp.f32"), HasSubstr("cvt.rmi.s32.f32")));
  EXPECT_THAT(resultsOf(ours, 4), ElementsAre(1000, 1381, 493, -849));
  create({kernel}, {"define float @__nv_sinf(float %x) { ret float %x }\n"
                    "define i64 @__nv_umul64hi(i64 %a, i64 %b) { ret i64 0 }"});
  EXPECT_EQ(ptx(), ours);
}

}  // namespace
