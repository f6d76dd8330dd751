// The operations of NVRTC.
#pragma once

#include <nvrtc.h>

#include <array>

#include "common/result.h"

namespace vernier::nvrtc {

inline constexpr std::array kArchitectures{50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86};

const char* resultName(nvrtcResult result);
Status copyArchitectures(int* architectures);

Status createProgram(nvrtcProgram* program, const char* source, const char* name, int count, const char* const* headers,
                     const char* const* headerNames);
Status destroyProgram(nvrtcProgram* program);
Status addNameExpression(nvrtcProgram handle, const char* expression);
Status compileProgram(nvrtcProgram handle, int count, const char* const* options);
Status getLoweredName(nvrtcProgram handle, const char* expression, const char** name);
Status setFlowCallback(nvrtcProgram handle, __vernier_flow_callback callback, void* payload);

size_t getPchHeapSize();
Status setPchHeapSize(size_t bytes);
Status getPchStatus(nvrtcProgram handle);

/// What compiling leaves in a program.
enum class Product : uint8_t { None, Log, Ptx, Cubin, LtoIr };

Result<size_t> getProductSize(nvrtcProgram handle, Product product);
Status copyProduct(nvrtcProgram handle, Product product, char* to);

}  // namespace vernier::nvrtc
