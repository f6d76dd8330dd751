// scaleenv --trace and --profile, and NVTX. timeline/check.py checks each trace, and lists its events.

#include <csignal>
#include <filesystem>

#include "tests/tools/simulated.h"

namespace vernier::tests {
namespace {

const std::string kScenes = R"("$TOOLKIT/tests/tools/timeline_scenes" )";
const std::string kDemo = R"("$TOOLKIT/samples/reaction_diffusion" )";
const std::string kTraced = "scaleenv --trace=t.json ";
const std::string kCheck = R"("$SOURCE/tests/tools/timeline/check.py" )";

class Timeline : public ShellTest {
 protected:
  std::string events(const std::string& file = "t.json") const { return output(kCheck + file); }
};

class DeviceTimeline : public OnEachDevice {
 protected:
  std::string eventsOf(const std::string& command) const {
    output(onDevice() + kTraced + command);
    return output(kCheck + "t.json");
  }
  static std::string fastPath() { return onHost() ? "vector path" : "lockstep path"; }
};

INSTANTIATE_TEST_SUITE_P(, DeviceTimeline, testing::Values("host", "gfx1030"),
                         [](const auto& each) { return each.param; });

TEST_P(DeviceTimeline, TheDemosWorkFollowsItsCallsAndItsStream) {
  const int frames = onHost() ? 3 : 1;
  const std::string events = eventsOf(formatted("{}--headless --frames {}", kDemo, frames));
  EXPECT_THAT(events, ContainsRegex(formatted("{} X kernel[^\n]*default stream[^\n]*{}", 16 * frames, fastPath())));
  EXPECT_THAT(events, HasSubstr(formatted("{} X nvtx|frame|", frames)));
  // Until it has been mapped twice, the picture is read back before it is written.
  EXPECT_THAT(events, ContainsRegex(formatted("X interop.unmap[^\n]*object=image route=(blit|staged) "
                                              "reason=[^\n]* bytes={}\n",
                                              (onHost() ? 1 : 2) * 960 * 540 * 4)));
  EXPECT_THAT(events, HasSubstr("X interop|map|"));
}

TEST_P(DeviceTimeline, ItHasEachKindOfWorkInItsStream) {
  const std::string events = eventsOf(kScenes + "work");
  for (const char* expected :
       {"1 X copy|copy host to device|uploads|bytes=65536\n", "1 X copy|fill|uploads|bytes=400\n",
        "1 X host|host function|uploads|\n", "1 X copy|copy device to host|default stream", "3 X graph|graph|stream",
        "3 X kernel|void step<3>(int*)|stream", "3 X api|cudaGraphLaunch|", "|message=there is no device 99",
        "|device=65536 arrays=4096 managed=0 pinned=131072\n", "2 C memory|memory in use|timeline_scenes|device=0 "})
    EXPECT_THAT(events, HasSubstr(expected));
  EXPECT_THAT(events, HasSubstr("|grid=[2, 3, 1] block=[64, 1, 1] path=" + fastPath()));
  EXPECT_THAT(
      events,
      ContainsRegex("takeTurns[^\n]*path=general path(, with AVX2)? because=of a [^\n]* at [^\n]*scenes.cu:[0-9]+\n"));
}

TEST_P(DeviceTimeline, AKernelHasTheDevicesTimeAndNotThatOfItsCall) {
  eventsOf(kScenes + "lingering");
  EXPECT_GE(std::stod(output(R"(grep -oP '"cat":"kernel".*"dur":\K[0-9.]+' t.json)")), 29000);
}

TEST_P(DeviceTimeline, ItHasWorkThatNobodyWaitedFor) {
  EXPECT_THAT(eventsOf(kScenes + "never-waiting"), HasSubstr("1 X kernel|"));
}

TEST_P(DeviceTimeline, TheProfilersCallsBoundIt) {
  EXPECT_THAT(eventsOf(kScenes + "bounded"),
              AllOf(HasSubstr("step<2>"), HasSubstr("step<4>"), Not(HasSubstr("step<1>")), Not(HasSubstr("step<3>")),
                    Not(HasSubstr("paused"))));
}

TEST_P(DeviceTimeline, TheProfileNamesTheLineOfAGeneralPath) {
  const Outcome outcome = run(onDevice() + "scaleenv --profile " + kScenes + "work; ls");
  const std::string line = output(R"(grep -n atomicCAS "$SOURCE/tests/tools/timeline/scenes.cu" | grep -oP '^\d+')");
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, ContainsRegex(R"(% +3 [^%]* void step<2>\(int\*\) \[)" + fastPath()));
  EXPECT_THAT(outcome.err, HasSubstr("64.0 KiB  copy host to device\n"));
  EXPECT_THAT(outcome.err, ContainsRegex("takeTurns.* takes the general path, because of .*scenes.cu:" +
                                         std::to_string(std::stoi(line)) + "\\."));
  EXPECT_EQ(outcome.err.find("cudaMallocHost") == std::string::npos, onHost()) << outcome.err;
}

TEST_F(Timeline, TheProfileSaysWhyATextureIsCopied) {
  EXPECT_THAT(
      run("scaleenv --profile --interop=staged " + kDemo + "--headless --frames 2").err,
      ContainsRegex("image is copied whenever it is mapped, [0-9.]+ MiB for each of 2 maps, on the staged route: "
                    "[^\n]*SCALE_INTEROP"));
}

TEST_F(Timeline, TheCheckCanFail) {
  output(kTraced + kScenes + R"(work; sed -E '/"kernel"/s/"ts":[0-9]/"ts":0.0,"was":1/' t.json >early.json
    sed -E '/"fill"/s/"dur":/"dur":99999/' t.json >long.json)");
  EXPECT_THAT(run(kCheck + "early.json").err, HasSubstr("starts before its call"));
  EXPECT_THAT(run(kCheck + "long.json").err, HasSubstr("out of stream order"));
}

TEST_F(Timeline, ItHasCompilesAndTheCachesAnswers) {
  buildProgram("__global__ void k() {}", "k<<<1, 1>>>(); cudaDeviceSynchronize();", "-arch=host");
  const std::string command = simulating("gfx1030") + kTraced + "--profile ./a.out";
  EXPECT_THAT(run(command).err, HasSubstr("waited for the compiler"));
  EXPECT_THAT(events(), ContainsRegex("X compile.compile [^\n]*a.cu target=gfx1030"));
  EXPECT_THAT(run(command).err, Not(HasSubstr("waited for the compiler")));
  EXPECT_THAT(events(), HasSubstr("X compile|find compiled"));
}

TEST_F(Timeline, ItSurvivesADeath) {
  for (const int signal : {SIGKILL, SIGSEGV, SIGTERM}) {
    EXPECT_EQ(run(formatted("ulimit -c 0; {}{}dying {}", kTraced, kScenes, signal)).status, 128 + signal);
    EXPECT_THAT(events(),
                AllOf(HasSubstr("2000 X kernel|"), HasSubstr("1 i nvtx|last|"), HasSubstr("1 B nvtx|unfinished|")));
  }
  for (int attempt = 0; attempt < 5; ++attempt) {
    output("SCALE_TRACE=t.json timeout 60 " + kScenes + "leaving-in-a-handler");
    EXPECT_THAT(events(), HasSubstr("i nvtx|busy|"));
  }
}

TEST_F(Timeline, EachProcessHasAFile) {
  for (const std::string& launcher : {kTraced, std::string("SCALE_TRACE=t.json ")}) {
    output(formatted("rm -f t.*.json; {0}{1}family {1}", launcher, kScenes));
    EXPECT_EQ(events(), "2 i nvtx|parent|timeline_scenes|\n");
    EXPECT_THAT(events("t.*[0-9][0-9].json"), AllOf(HasSubstr("step<1>"), Not(HasSubstr("parent"))));
    EXPECT_THAT(events("t.*.2.json"), HasSubstr("step<4>"));
  }
  output("rm t.*.json; " + kTraced + R"(sh -c 'cd /; "$0" ranges; "$0" bounded' )" + kScenes);
  EXPECT_THAT(events(), HasSubstr("inner"));
  EXPECT_THAT(events("t.*.json"), HasSubstr("step<4>"));
  // As when MPI starts scaleenv for each rank.
  output("rm t.*.json; flock t.json " + kTraced + kScenes + "bounded");
  EXPECT_THAT(events(), HasSubstr("inner"));
  EXPECT_THAT(events("t.*.json"), HasSubstr("step<4>"));
}

TEST_F(Timeline, AFileThatCannotBeWrittenStopsTheProgramBeforeItStarts) {
  for (const char* file : {"absent/t.json", ".", "/dev/null"}) {
    for (const char* launcher : {"scaleenv --trace=", "SCALE_TRACE="}) {
      const Outcome outcome = run(formatted("{}{} {}ranges", launcher, file, kScenes));
      EXPECT_EQ(outcome.status, 2);
      EXPECT_EQ(outcome.out, "");
      EXPECT_THAT(outcome.err, testing::MatchesRegex("[a-z: ]*cannot write the trace to '[^\n]*\n"));
    }
  }
}

TEST_F(Timeline, AFileThatCannotGrowEndsTheTraceAndNotTheProgram) {
  const Outcome outcome = run("ulimit -f 600; " + kTraced + kScenes + "many 5000");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("size of files; it ends here"));
  EXPECT_THAT(events(), HasSubstr("X kernel|"));
}

TEST_F(Timeline, MemoryDoesNotGrowWithIt) {
  constexpr int kMostKibibytes = 2048;
  EXPECT_LT(std::stoi(output(kTraced + "--profile " + kScenes + "many 100000")), kMostKibibytes);
  EXPECT_EQ(output(R"(grep -c '"cat":"kernel".*"ph":"X"' t.json)"), "100000\n");
}

TEST_F(Timeline, ANameStaysText) {
  const std::string longName(300000, 'x');
  for (const auto& [given, shown] :
       std::vector<std::pair<std::string, std::string>>{{R"("},{"ph":"X\)", R"("},{"ph":"X\)"},
                                                        {"a\tb\r\n\x1b[0m %s {}", "a\tb\r\n\x1b[0m %s {}"},
                                                        {"caf\xc3\xa9 caf\xe9", "caf\xc3\xa9 caf\xef\xbf\xbd"},
                                                        {longName, longName}}) {
    write("name", given);
    output(kTraced + kScenes + "named name");
    EXPECT_TRUE(events() == formatted("1 X nvtx|{0}|{0}|\n", shown)) << shown.substr(0, 40);
  }
}

TEST_F(Timeline, NvtxForCppGivesRangesTheirAttributes) {
  EXPECT_EQ(output(kScenes + "ranges"), "-2 -2\n");
  EXPECT_EQ(output(kTraced + kScenes + "ranges"), "1 1\n");
  EXPECT_EQ(events(),
            "1 X nvtx|ranges|timeline_scenes|\n"
            "1 X nvtx|inner|timeline_scenes|domain=physics color=#ff010203 payload=-5 category=solver\n"
            "1 i nvtx|wide \u00e9\U0001F600|timeline_scenes|payload=inf\n"
            "1 b nvtx|moved|timeline_scenes|\n"
            "1 e nvtx|moved|loader|\n"
            "1 X nvtx||timeline_scenes|\n");
}

constexpr const char* kRangesInC = R"(#include <nvtx3/nvToolsExt.h>
  int main(void) {
    nvtxDomainHandle_t domain = nvtxDomainCreateA("io");
    nvtxEventAttributes_t event = {NVTX_VERSION, NVTX_EVENT_ATTRIB_STRUCT_SIZE};
    event.messageType = NVTX_MESSAGE_TYPE_REGISTERED;
    event.message.registered = nvtxDomainRegisterStringW(domain, L"read");
    nvtxRangePushA("all");
    nvtxDomainRangeEnd(domain, nvtxDomainRangeStartEx(domain, &event));
    return nvtxRangePop() > 0;
  })";
constexpr const char* kEventsOfC = "1 X nvtx|all|a.out|\n1 b nvtx|read|a.out|domain=io\n1 e nvtx|read|a.out|\n";

TEST_F(Timeline, NvtxWorksFromCAndFromItsLibraries) {
  write("a.c", kRangesInC);
  output(R"(gcc -std=c89 -I"$TOOLKIT/include" a.c; )" + kTraced + "./a.out");
  EXPECT_EQ(events(), kEventsOfC);
  output(R"(SCALE_TRACE=bare.json LD_LIBRARY_PATH="$TOOLKIT/lib64" ./a.out)");
  EXPECT_EQ(events("bare.json"), kEventsOfC);
  output(R"(gcc -DNVTX_DISABLE -I"$TOOLKIT/include" a.c; )" + kTraced + "./a.out");
  EXPECT_EQ(events(), "");
  write("b.c", R"(void nvtxMarkA(const char*); int main(void) { nvtxMarkA("here"); })");
  for (const char* library : {"-lnvToolsExt", "-l:libnvToolsExt.so.1"}) {
    output(formatted(R"(gcc b.c -L"$TOOLKIT/lib64" {}; {}./a.out)", library, kTraced));
    EXPECT_EQ(events(), "1 i nvtx|here|a.out|\n");
  }
}

TEST_F(Timeline, NvidiasCopyOfTheHeaderWorksToo) {
  if (!std::filesystem::exists("/usr/local/cuda/include/nvtx3/nvtxDetail")) GTEST_SKIP() << "it is not installed";
  write("a.c", kRangesInC);
  output("gcc -I/usr/local/cuda/include a.c; " + kTraced + "./a.out");
  EXPECT_EQ(events(), kEventsOfC);
}

}  // namespace
}  // namespace vernier::tests
