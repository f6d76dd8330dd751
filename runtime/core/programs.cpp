#include "runtime/core/programs.h"

#include <unordered_map>

#include "common/log.h"
#include "runtime/device/faults.h"

namespace vernier::core {

struct Programs::Loaded {
  Container container;
  std::unique_ptr<device::Module> module;
  std::unordered_map<const void*, std::shared_ptr<const LoadedKernel>> kernels;
  std::map<std::string, std::span<char>, std::less<>> variables;
};

struct Programs::Program {
  const void* container = nullptr;
  std::map<const Context*, Loaded> loaded;
};

Programs::Programs(Allocations& allocations) : allocations_(allocations) {}
Programs::~Programs() = default;

Programs::Program* Programs::add(const void* container) {
  const std::lock_guard lock(mutex_);
  Program* program = programs_.emplace_back(std::make_unique<Program>()).get();
  program->container = container;
  return program;
}

void Programs::addSymbol(Program* program, const void* hostAddress, const char* name) {
  const std::lock_guard lock(mutex_);
  symbols_.emplace(hostAddress, Symbol{program, name});
}

void Programs::remove(Program* program) {
  const std::lock_guard lock(mutex_);
  for (const auto& [context, loaded] : program->loaded) {
    for (const auto& [name, memory] : loaded.variables) allocations_.remove(memory.data());
  }
  std::erase_if(symbols_, [&](const auto& entry) { return entry.second.program == program; });
  std::erase_if(programs_, [&](const auto& owned) { return owned.get() == program; });
}

Result<Programs::Loaded*> Programs::load(Program& program, Context& context) {
  if (const auto found = program.loaded.find(&context); found != program.loaded.end()) return &found->second;

  Result<Container> container = readEmbeddedContainer(program.container);
  if (!container.ok()) return fail(cudaErrorInvalidKernelImage, container.error().message);
  Loaded loaded;
  loaded.container = container.take();
  loaded.module = TRY(context.device().load(loaded.container));
  for (const VariableInfo& variable : loaded.container.variables) {
    loaded.variables[variable.name] = {TRY(loaded.module->variable(variable.name)), variable.bytes};
  }
  for (const auto& [name, memory] : loaded.variables)
    allocations_.add({&context, Origin::Variable, memory.data(), memory.size(), nullptr});
  trace(LogTopic::Device, "loaded '", loaded.container.source, "' on device ", context.ordinal());
  return &program.loaded.emplace(&context, std::move(loaded)).first->second;
}

Result<std::shared_ptr<const LoadedKernel>> Programs::kernel(Context& context, const void* stub) {
  const std::lock_guard lock(mutex_);
  const auto symbol = symbols_.lower_bound(stub);
  if (symbol == symbols_.end() || symbol->first != stub)
    return fail(cudaErrorInvalidDeviceFunction, stub, " is not a __global__ function");
  const auto [program, name] = symbol->second;
  Loaded& loaded = *TRY(load(*program, context));
  std::shared_ptr<const LoadedKernel>& cached = loaded.kernels[stub];
  if (!cached) {
    const KernelInfo* info = loaded.container.findKernel(name);
    if (info == nullptr) {
      return fail(cudaErrorInvalidDeviceFunction, "the device code of '", loaded.container.source, "' has no kernel ",
                  device::demangled(name));
    }
    std::shared_ptr<const device::Kernel> code = TRY(loaded.module->kernel(name));
    cached = std::make_shared<LoadedKernel>(LoadedKernel{*info, std::move(code)});
  }
  return cached;
}

Result<std::span<char>> Programs::variable(Context& context, const void* shadow) {
  const std::lock_guard lock(mutex_);
  const auto symbol = symbols_.lower_bound(shadow);
  if (symbol != symbols_.end() && symbol->first == shadow) {
    const Loaded& loaded = *TRY(load(*symbol->second.program, context));
    if (const auto found = loaded.variables.find(symbol->second.name); found != loaded.variables.end())
      return found->second;
  }
  return fail(cudaErrorInvalidSymbol, shadow, " is not a __device__ or __constant__ variable");
}

void Programs::unloadFrom(const Context& context) {
  const std::lock_guard lock(mutex_);
  for (const std::unique_ptr<Program>& program : programs_) program->loaded.erase(&context);
}

}  // namespace vernier::core
