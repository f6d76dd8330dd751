#include "runtime/core/programs.h"

#include <unordered_map>

#include <algorithm>

#include "common/log.h"
#include "common/multiprocessors.h"
#include "runtime/core/copies.h"
#include "runtime/core/module_image.h"
#include "runtime/device/symbols.h"

namespace vernier::core {

struct Programs::Loaded {
  Container container;
  std::unique_ptr<device::Module> module;
  std::unordered_map<const void*, std::shared_ptr<const LoadedKernel>> kernels;
  std::map<std::string, std::span<char>, std::less<>> variables;
};

struct Programs::Program {
  const void* container = nullptr;
  /// What has been made of `container`, if that is not ready to be loaded.
  std::string linked;
  const Context* owner = nullptr;
  unsigned registrations = 0;
  std::map<const Context*, Loaded> loaded;
  /// All devices share these. They outlive a reset, since the application's code may have kept their addresses.
  std::map<std::string, std::shared_ptr<device::Memory>> managed;
};

Programs::Programs(Allocations& allocations) : allocations_(allocations) {}
Programs::~Programs() = default;

Programs::Program* Programs::add(const void* container, const Context* owner) {
  const std::lock_guard lock(mutex_);
  const auto known = std::ranges::find(programs_, container, &Program::container);
  Program* program = (known != programs_.end() ? *known : programs_.emplace_back(std::make_unique<Program>())).get();
  program->container = container;
  program->owner = owner;
  ++program->registrations;
  return program;
}

void Programs::addSymbol(Program* program, const void* hostAddress, const char* name) {
  const std::lock_guard lock(mutex_);
  symbols_.emplace(hostAddress, Symbol{program, name});
}

void Programs::remove(Program* program) {
  const std::lock_guard lock(mutex_);
  if (--program->registrations != 0) return;
  for (const auto& [context, loaded] : program->loaded) {
    for (const auto& [name, memory] : loaded.variables) allocations_.remove(memory.data());
  }
  for (const auto& [name, memory] : program->managed) {
    if (memory) allocations_.remove(memory->address());
  }
  std::erase_if(symbols_, [&](const auto& entry) { return entry.second.program == program; });
  std::erase_if(programs_, [&](const auto& owned) { return owned.get() == program; });
}

Status Programs::connectVariables(Program& program, Loaded& loaded, Context& context) {
  const auto onDevice = [&](std::span<char> variable) {
    return Operand::onDevice(context, variable.data(), variable.size()).rows;
  };
  const auto point = [&](std::span<char> variable, char* target) {
    return context.runNow(device::Copy{
        onDevice(variable), Operand::onHost(static_cast<void*>(&target), sizeof target).rows, {sizeof target}});
  };
  for (auto& [name, variable] : loaded.variables) {
    if (name == abi::kDeviceHeapSymbol) TRY(point(variable, TRY(context.heap())));
    if (name == abi::kMultiprocessorCountSymbol) {
      int count = context.device().properties().multiProcessorCount;
      TRY(context.runNow(device::Copy{onDevice(variable), Operand::onHost(&count, sizeof count).rows, {sizeof count}}));
    }
    const auto pointer = loaded.variables.find(name + abi::kManagedPointerSuffix);
    if (pointer == loaded.variables.end()) continue;
    std::shared_ptr<device::Memory>& memory = program.managed[name];
    if (!memory) {
      memory = TRY(context.device().allocate(variable.size(), device::MemoryKind::Managed));
      TRY(context.runNow(device::Copy{
          Operand::onHost(memory->address(), variable.size()).rows, onDevice(variable), {variable.size()}}));
      symbols_.emplace(memory->address(), Symbol{&program, program.managed.find(name)->first.c_str()});
    }
    TRY(point(pointer->second, memory->address()));
    variable = {memory->address(), variable.size()};
  }
  for (const auto& [name, variable] : loaded.variables) {
    const Origin origin = program.managed.contains(name) ? Origin::ManagedVariable : Origin::Variable;
    allocations_.add({&context, origin, variable.data(), variable.size(), nullptr});
  }
  return {};
}

Result<Programs::Loaded*> Programs::load(Program& program, Context& context) {
  if (const auto found = program.loaded.find(&context); found != program.loaded.end()) return &found->second;
  if (program.owner != nullptr && program.owner != &context)
    return fail(cudaErrorInvalidResourceHandle, "the module was loaded in another context than the current one");

  Result<Container> container =
      readEmbeddedContainer(program.linked.empty() ? program.container : program.linked.data());
  if (!container.ok() || container->needsLinking()) {
    program.linked =
        TRY(linkContainers(TRY(containersIn({"the device code", program.container})), context.device().target()));
    container = readContainer(program.linked);
  }
  if (!container.ok()) return fail(cudaErrorInvalidKernelImage, container.error().message);
  Loaded loaded;
  loaded.container = container.take();
  loaded.module = TRY(context.device().load(loaded.container));
  for (const VariableInfo& variable : loaded.container.variables) {
    loaded.variables[variable.name] = {TRY(loaded.module->variable(variable.name)), variable.bytes};
  }
  TRY(connectVariables(program, loaded, context));
  trace(LogTopic::Device, "loaded '", loaded.container.source, "' on device ", context.ordinal());
  return &program.loaded.emplace(&context, std::move(loaded)).first->second;
}

Status Programs::loadNow(Program* program, Context& context) {
  const std::lock_guard lock(mutex_);
  TRY(load(*program, context));
  return {};
}

Result<std::shared_ptr<const LoadedKernel>> Programs::kernel(Context& context, const void* stub) {
  const std::lock_guard lock(mutex_);
  const auto symbol = symbols_.lower_bound(stub);
  if (symbol == symbols_.end() || symbol->first != stub)
    return fail(cudaErrorInvalidDeviceFunction, stub, " is not a __global__ function, or its code has been unloaded");
  const auto [program, name] = symbol->second;
  const auto found = program->loaded.find(&context);
  Loaded& loaded = found != program->loaded.end() ? found->second : *TRY(load(*program, context));
  std::shared_ptr<const LoadedKernel>& cached = loaded.kernels[stub];
  if (!cached) {
    const KernelInfo* info = loaded.container.findKernel(name);
    if (info == nullptr) {
      return fail(cudaErrorInvalidDeviceFunction, "the device code of '", loaded.container.source, "' has no kernel ",
                  device::demangled(name));
    }
    std::shared_ptr<const device::Kernel> code = TRY(loaded.module->kernel(name));
    cached = std::make_shared<LoadedKernel>(*info, std::move(code));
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
