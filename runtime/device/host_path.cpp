#include "runtime/device/host_path.h"

namespace vernier::device {

HostPathChoice usableHostPath(HostPathChoice choice) {
  static const bool hasAvx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                              __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("f16c");
  static const bool hasAvx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                                __builtin_cpu_supports("avx512cd") && __builtin_cpu_supports("avx512dq") &&
                                __builtin_cpu_supports("avx512vl");
  if (!hasAvx2) return HostPathChoice::Scalar;
  return choice == HostPathChoice::Auto && !hasAvx512 ? HostPathChoice::Avx2 : choice;
}

}  // namespace vernier::device
