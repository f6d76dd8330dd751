#include "tests/tools/shell.h"

namespace vernier::tests {
namespace {

class Scaleinfo : public ShellTest {
 protected:
  std::string troublesWith(const std::string& prefix) const {
    return run(prefix + R"( scaleinfo --json >found || true; jq -r '.troubles[] | .problem + " => " + .remedy' found)")
        .out;
  }
};

TEST_F(Scaleinfo, ListsDevicesTargetsAndRoutes) {
  EXPECT_THAT(output("scaleinfo"), AllOf(HasSubstr("target host"), HasSubstr(" gfx1100"), HasSubstr("buffer: mapped"),
                                         HasSubstr("remedy: ")));
  const std::string query =
      R"(scaleinfo --json | jq -c '[.devices[].target, (.targets | index("gfx90a") > 0), .interop[0].route]')";
  EXPECT_EQ(output(query), "[\"host\",true,\"mapped\"]\n");
  EXPECT_EQ(output(simulating("gfx90a", "--two-gpus") + query), "[\"gfx90a\",\"gfx90a\",true,\"staged\"]\n");
}

TEST_F(Scaleinfo, GivesARemedyForEachTrouble) {
  EXPECT_THAT(troublesWith("SCALE_DEVICE='\"\\'"), HasSubstr("SCALE_DEVICE cannot be '\"\\' => use one of: auto"));
  EXPECT_THAT(troublesWith("CUDA_VISIBLE_DEVICES="), HasSubstr("hides every device => change or unset"));
  EXPECT_THAT(troublesWith("SCALE_CACHE_DIR=/tmp"),
              HasSubstr("other users can write to '/tmp' => set SCALE_CACHE_DIR"));
  EXPECT_THAT(troublesWith("__EGL_VENDOR_LIBRARY_DIRS=/nonexistent"), HasSubstr("no OpenGL context"));
  EXPECT_THAT(troublesWith(simulating("gfx1030")), HasSubstr("lacks noexporteddcc"));
  EXPECT_THAT(troublesWith(simulating("gfx1030") + "scaleenv"), Not(HasSubstr("noexporteddcc")));
  EXPECT_THAT(troublesWith(simulating("gfx1030") + "ROCR_VISIBLE_DEVICES=-1"), HasSubstr("=> unset that variable"));
  EXPECT_THAT(output(R"(__EGL_VENDOR_LIBRARY_DIRS=/nonexistent qemu-x86_64 -cpu Nehalem "$TOOLKIT/bin/scaleinfo")"),
              HasSubstr("no AVX2"));
  EXPECT_EQ(run("SCALE_REQUIRE_DEVICE=1 scaleinfo").status, 1);
}

}  // namespace
}  // namespace vernier::tests
