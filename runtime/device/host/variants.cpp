#include "runtime/device/host/variants.h"

#include <span>

namespace vernier::device::host {
namespace {

bool mayUse(abi::HostIsa isa, HostPathChoice choice) {
  return cpuHas(isa) &&
         (choice == HostPathChoice::Auto || (choice == HostPathChoice::Avx2 && isa == abi::HostIsa::Avx2));
}

}  // namespace

bool cpuHas(abi::HostIsa isa) {
  static const bool hasAvx2 =
      __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
  static const bool hasAvx512 = hasAvx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                                __builtin_cpu_supports("avx512cd") && __builtin_cpu_supports("avx512dq") &&
                                __builtin_cpu_supports("avx512vl");
  return (isa == abi::HostIsa::Avx2 && hasAvx2) || (isa == abi::HostIsa::Avx512 && hasAvx512);
}

const abi::HostVariant* chooseVariant(const abi::HostKernel& kernel, const Dimensions& block, HostPathChoice choice) {
  for (const abi::HostVariant& variant : std::span(kernel.variants, kernel.variantCount)) {
    if (mayUse(variant.isa, choice) && (variant.layout != abi::GangLayout::WholeRows || block[0] % variant.lanes == 0))
      return &variant;
  }
  return nullptr;
}

}  // namespace vernier::device::host
