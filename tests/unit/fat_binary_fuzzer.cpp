// Any bytes give PTX within the limit, or an error that names the fat binary.

#include <cstdlib>

#include "common/abi/ptx_container.h"
#include "runtime/core/modules/fat_binary.h"
#include "tests/unit/fat_binaries.h"

namespace {

using namespace vernier;

Result<size_t> unpackedSizeOf(std::string_view bytes) {
  // On the heap and of the exact size, so that ASan sees a read past either end.
  const std::vector<char> copy(bytes.begin(), bytes.end());
  const std::optional<core::PackedPtx> ptx = TRY(core::choosePtx({copy.data(), copy.size()}));
  return ptx ? TRY(core::unpackPtx({&*ptx, 1})).front().size() : 0;
}

void check(std::string_view bytes) {
  const Result<size_t> size = unpackedSizeOf(bytes);
  if (size.ok() ? *size > kMostPtxBytes : !size.error().message.starts_with("the fat binary")) std::abort();
}

std::vector<std::string> soundFatBinaries() {
  std::vector<std::string> all;
  for (const tests::Packing packing : tests::kPackings) {
    all.push_back(tests::fatBinaryOf({{".version 8.0 .target sm_75 .entry a() {} .entry b() {} .entry c() {}", packing},
                                      {"code", packing, 80, 2},
                                      {"later", packing, 90}}));
  }
  return all;
}

}  // namespace

/// The input is read as it is, and as the bits to flip in a sound fat binary of each packing.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const std::vector<std::string> kSound = soundFatBinaries();
  check({reinterpret_cast<const char*>(data), size});
  for (std::string bytes : kSound) {
    for (size_t index = 0; index + 2 < size; index += 3)
      bytes[(data[index] + 256 * data[index + 1]) % bytes.size()] ^= static_cast<char>(data[index + 2]);
    check(bytes);
  }
  return 0;
}
