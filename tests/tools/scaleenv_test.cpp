#include "tests/tools/shell.h"

namespace vernier::tests {
namespace {

class Scaleenv : public ShellTest {};

TEST_F(Scaleenv, ArgumentsPassThroughUntouched) {
  EXPECT_EQ(output(R"(scaleenv --strict printf '[%s]' 'a b' '' '$HOME' '*' "it's" --print é $'x\ny')"),
            "[a b][][$HOME][*][it's][--print][é][x\ny]");
  EXPECT_EQ(output("mkdir bin; ln -s /bin/echo bin/--odd; PATH=$PWD/bin:$PATH scaleenv -- --odd ran"), "ran\n");
}

TEST_F(Scaleenv, ItBecomesTheCommand) {
  EXPECT_EQ(run("scaleenv sh -c 'exit 37'").status, 37);
  EXPECT_EQ(run("scaleenv sh -c 'kill -TERM $$'").status, 128 + 15);
  EXPECT_EQ(run("scaleenv no-such-command").status, 127);
  EXPECT_EQ(output("scaleenv sh -c 'echo $$' >pid & wait; [ $(cat pid) = $! ] && echo in | scaleenv cat"), "in\n");
  EXPECT_EQ(output("trap '' USR1; scaleenv grep -E 'Sig(Ign|Blk)' /proc/self/status"),
            output("trap '' USR1; grep -E 'Sig(Ign|Blk)' /proc/self/status"));
}

TEST_F(Scaleenv, ItPointsBuildSystemsAtTheToolkit) {
  EXPECT_EQ(output(R"(ln -s "$TOOLKIT/bin/scaleenv" link
                      LD_LIBRARY_PATH=/old ./link ./link sh -c 'echo $CUDA_PATH $CUDA_HOME $CUDA_ROOT $CUDAToolkit_ROOT $CUDACXX $CUDAARCHS $LD_LIBRARY_PATH ${PATH%%:*}' |
                        sed "s|$(readlink -f "$TOOLKIT")|T|g")"),
            "T T T T T/bin/nvcc 86 T/lib64:/old T/bin\n");
}

TEST_F(Scaleenv, AmdDebugGainsItsWordOnce) {
  EXPECT_EQ(output("scaleenv scaleenv printenv AMD_DEBUG"), "noexporteddcc\n");
  EXPECT_EQ(output("AMD_DEBUG=info,noexporteddccx scaleenv printenv AMD_DEBUG"), "info,noexporteddccx,noexporteddcc\n");
  EXPECT_EQ(output("AMD_DEBUG=noexporteddcc,info scaleenv printenv AMD_DEBUG"), "noexporteddcc,info\n");
}

TEST_F(Scaleenv, ValgrindsOptionsGainOneInFront) {
  EXPECT_EQ(output("VALGRIND_OPTS=-q scaleenv scaleenv printenv VALGRIND_OPTS"), "--run-libc-freeres=no -q\n");
}

TEST_F(Scaleenv, AnOptionBeatsTheCallersVariableWhichBeatsTheDefault) {
  const auto settings = [&](const std::string& start) {
    return output(start + " env | grep ^SCALE_ | sort | tr '\\n' ' '");
  };
  EXPECT_EQ(settings("scaleenv"), "SCALE_DETECT_LEAKS=0 SCALE_EXCEPTIONS=0 ");
  EXPECT_EQ(settings("SCALE_EXCEPTIONS=1 SCALE_DEVICE=bad scaleenv --device=host --detect-leaks"),
            "SCALE_DETECT_LEAKS=1 SCALE_DEVICE=host SCALE_EXCEPTIONS=1 ");
  EXPECT_EQ(settings("SCALE_REGISTRY=off scaleenv --exceptions=throw --strict"),
            "SCALE_DETECT_LEAKS=1 SCALE_EXCEPTIONS=1 SCALE_REGISTRY=error SCALE_REQUIRE_DEVICE=1 ");
  EXPECT_EQ(
      settings("scaleenv --target=gfx1100,gfx90a,host --interop=blit --log=api,jit --registry=off --exceptions=print"),
      "SCALE_DETECT_LEAKS=0 SCALE_EXCEPTIONS=2 SCALE_INTEROP=blit SCALE_LOG=api,jit SCALE_REGISTRY=off "
      "SCALE_TARGETS=gfx1100,gfx90a,host ");
}

TEST_F(Scaleenv, AMistakeGetsOneLineAndStatus2) {
  const std::pair<std::string, std::string> mistakes[] = {
      {"scaleenv --frob", "'--frob'"},
      {"scaleenv --device=gpu", "'gpu'; use one of: auto, amd, host"},
      {"scaleenv --exceptions=1", "off, throw"},
      {"scaleenv --log=api,all", "'api,all'"},
      {"scaleenv --target=gfx9999", "'gfx9999'"},
      {"scaleenv --interop=", "--interop"},
      {"scaleenv --device", "needs a value"},
      {"scaleenv --strict=1", "'--strict=1'"},
      {"scaleenv --registry=$'a\\nb'", "a\\nb"},
      {"SCALE_EXCEPTIONS=yes scaleenv", "SCALE_EXCEPTIONS cannot be 'yes'"},
      {"scaleenv --print", "runs no command"}};
  for (const auto& [start, hint] : mistakes) {
    const Outcome outcome = run(start + " echo ran");
    EXPECT_EQ(outcome.status, 2) << start;
    EXPECT_EQ(outcome.out, "") << start;
    EXPECT_THAT(outcome.err, AllOf(testing::MatchesRegex("scaleenv: [^\n]*\n"), HasSubstr(hint)));
  }
  EXPECT_EQ(run("scaleenv").status, 2);
}

TEST_F(Scaleenv, PrintedVariablesSurviveEval) {
  EXPECT_EQ(
      output(
          R"sh(AMD_DEBUG="it's \$x \`y\` &" scaleenv --device=host --print >vars; sh -c 'eval "$(cat vars)"; printenv AMD_DEBUG SCALE_DEVICE')sh"),
      "it's $x `y` &,noexporteddcc\nhost\n");
}

TEST_F(Scaleenv, ABashScriptsOwnArgumentsAreNotTakenForATarget) {
  write("script",
        R"(set -eu; source scaleenv; echo "${SCALE_TARGETS-none} $*"; source scaleenv host; echo "$SCALE_TARGETS")");
  EXPECT_EQ(output("bash script --mine too"), "none --mine too\nhost\n");
}

TEST_F(Scaleenv, SourcingLastsUntilDeactivateInBashAndZsh) {
  write("session", R"sh(
    set -u
    export PATH=/usr/bin:/bin CUDA_HOME="old 'home'"
    deactivate() { echo other tool; }
    before=$(env | grep -v '^_=' | sort)
    source "$TOOLKIT/bin/scaleenv" --nonsense 2>/dev/null; echo "status $?"
    source "$TOOLKIT/bin/scaleenv" --device=host gfx90a
    source "$TOOLKIT/bin/scaleenv" --log=api gfx1100
    echo "$SCALE_TARGETS $SCALE_LOG ${SCALE_DEVICE-unset}"
    [ "$(command -v nvcc)" -ef "$TOOLKIT/bin/nvcc" ] && echo found
    deactivate
    [ "$before" = "$(env | grep -v '^_=' | sort)" ] && echo restored
    deactivate
    set | grep -c '^_scaleenv'
    true)sh");
  for (const std::string shell : {"bash", "zsh"}) {
    EXPECT_EQ(output(shell + " session"), "status 2\ngfx1100 api unset\nfound\nrestored\nother tool\n0\n") << shell;
  }
}

}  // namespace
}  // namespace vernier::tests
