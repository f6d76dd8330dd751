#include "runtime/jit_link/links.h"

#include <chrono>

#include "common/abi/ptx_container.h"
#include "common/system/files.h"
#include "runtime/calls/library_handles.h"
#include "runtime/core/modules/module_image.h"
#include "runtime/device/compiling/jit.h"
#include "runtime/jit_link/options.h"

namespace vernier::jit_link {
namespace {

using calls::failInLibrary;

constexpr std::string_view kNvidiaLtoMagic = "\xed\x43\x4e\x7f";
constexpr std::string_view kBitcodeMagic = "BC\xc0\xde";
constexpr std::string_view kEmptyModule = ".version 8.0\n.target sm_86\n.address_size 64\n";

/// As in CUDA, only one thread at a time may use it.
struct Link {
  Options options;
  std::vector<std::string> containers;
  /// The cubin, or with -ptx the text and its zero. Empty until the link is complete.
  std::string output;
  std::string errorLog;
  std::string infoLog;

  Status record(Status status) {
    if (!status.ok()) errorLog += status.error().message + '\n';
    return status;
  }
};

auto& links() {
  static auto* const table = new calls::LibraryHandles<nvJitLinkHandle, Link>("a link", NVJITLINK_ERROR_INVALID_INPUT);
  return *table;
}

Status checkType(const Options& options, nvJitLinkInputType type, std::string_view bytes, const std::string& name) {
  const auto refuse = [&](nvJitLinkResult code, const char* cause) {
    return failInLibrary(code, "'{}' {}", name, cause);
  };
  if (type != NVJITLINK_INPUT_ANY && (type < NVJITLINK_INPUT_CUBIN || type > NVJITLINK_INPUT_LIBRARY))
    return refuse(NVJITLINK_ERROR_INCORRECT_INPUT_TYPE, "is given as a type of input that cannot be linked");
  if (bytes.starts_with(kNvidiaLtoMagic) || bytes.starts_with(kBitcodeMagic))
    return refuse(NVJITLINK_ERROR_INVALID_INPUT,
                  "is another compiler's LTO IR; make it with Vernier's NVRTC, or link PTX");
  if (type == NVJITLINK_INPUT_LTOIR && !options.takesLtoIr)
    return refuse(NVJITLINK_ERROR_INTERNAL, "is LTO IR, which needs the option -lto");
  return {};
}

Status add(Link& link, nvJitLinkInputType type, std::string_view bytes, const std::string& name) {
  TRY(checkType(link.options, type, bytes, name));
  const nvJitLinkResult unreadable =
      type == NVJITLINK_INPUT_ANY ? NVJITLINK_ERROR_UNRECOGNIZED_INPUT : NVJITLINK_ERROR_INVALID_INPUT;
  Result<std::vector<std::string>> found = core::containersIn(core::ModuleImage{name, bytes.data(), bytes.size()});
  if (!found.ok()) return failInLibrary(unreadable, "{}", found.error().message);

  // Any text is taken for PTX, and put in a container as it is.
  const std::string_view text = bytes.substr(0, bytes.find('\0'));
  const bool isText = found->size() == 1 && found->front() == writeContainer(containerOfPtx(name, text));
  if (isText && text.find(".version") == std::string_view::npos)
    return failInLibrary(unreadable, "'{}' is neither PTX nor device code", name);
  if (type != NVJITLINK_INPUT_ANY && isText != (type == NVJITLINK_INPUT_PTX))
    return failInLibrary(NVJITLINK_ERROR_INCORRECT_INPUT_TYPE, "'{}' is not of the type that it is given as", name);

  if (link.options.isVerbose) link.infoLog += formatted("info: '{}' has {} device modules\n", name, found->size());
  std::ranges::move(found.take(), std::back_inserter(link.containers));
  return {};
}

Status check(const Container& inputs) {
  if (!processSettings().ok()) return failure("{}", processSettings().error().message);
  const auto run = [](device::HelperJob job, const Container& request) {
    return device::compile(job, request, std::string(kHostTarget), "only a check");
  };
  const Result<std::string> resolved = run(device::HelperJob::Resolve, inputs);
  if (resolved.ok()) return {};
  Container texts = inputs;
  std::erase_if(texts.images, [](const Image& image) { return image.kind != ImageKind::Ptx; });
  const bool isBadPtx = device::hasCompiler() && !run(device::HelperJob::Read, texts).ok();
  return failInLibrary(isBadPtx ? NVJITLINK_ERROR_PTX_COMPILE : NVJITLINK_ERROR_INTERNAL, "{}",
                       resolved.error().message);
}

Result<std::string> asOneText(const Container& inputs) {
  std::vector<std::string> modules;
  for (const Image& image : inputs.images) {
    if (image.kind != ImageKind::Ptx)
      return failInLibrary(NVJITLINK_ERROR_INVALID_INPUT, "with -ptx, every input must be LTO IR or PTX");
    modules.emplace_back(image.bytes);
  }
  return join(modules, kPtxModuleSeparator) + '\0';
}

Status complete(Link& link) {
  const auto start = std::chrono::steady_clock::now();
  link.output.clear();
  const Result<Container> inputs =
      link.containers.empty() ? containerOfPtx("no input", kEmptyModule) : core::joinContainers(link.containers);
  if (!inputs.ok()) return failInLibrary(NVJITLINK_ERROR_INVALID_INPUT, "{}", inputs.error().message);
  if (inputs->needsLinking()) TRY(check(*inputs));
  link.output = link.options.makesPtx ? TRY(asOneText(*inputs)) : writeContainer(*inputs);
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
  if (link.options.isTimed) link.infoLog += formatted("info: the link took {:.1f} ms\n", time.count());
  return {};
}

std::string_view withZeroUnlessEmpty(const std::string& log) { return {log.data(), log.empty() ? 0 : log.size() + 1}; }

Result<std::string_view> bytesOf(const Link& link, Product product) {
  if (product == Product::ErrorLog) return withZeroUnlessEmpty(link.errorLog);
  if (product == Product::InfoLog) return withZeroUnlessEmpty(link.infoLog);
  if (product == Product::Ptx && !link.options.makesPtx)
    return failInLibrary(NVJITLINK_ERROR_INVALID_INPUT, "PTX needs the options -lto and -ptx");
  if (link.output.empty() || (product == Product::Cubin && link.options.makesPtx))
    return failInLibrary(NVJITLINK_ERROR_INTERNAL, "the link has not made that");
  return std::string_view(link.output);
}

}  // namespace

Status createLink(nvJitLinkHandle* handle, uint32_t count, const char* const* options) {
  if (count > 0 && options == nullptr) return calls::nullArgument("options");
  const auto link = std::make_shared<Link>();
  *handle = links().add(link);
  const Result<Options> read = readOptions({options, count});
  if (!read.ok()) return link->record(read.error());
  link->options = *read;
  return {};
}

Status destroyLink(nvJitLinkHandle* handle) { return links().destroy(handle); }

Status addData(nvJitLinkHandle handle, nvJitLinkInputType type, const void* data, size_t bytes, const char* name) {
  const std::shared_ptr<Link> link = TRY(links().find(handle));
  return link->record(add(*link, type, {static_cast<const char*>(data), bytes}, name != nullptr ? name : "input"));
}

Status addFile(nvJitLinkHandle handle, nvJitLinkInputType type, const char* path) {
  const std::shared_ptr<Link> link = TRY(links().find(handle));
  if (core::isDeviceRuntime(path)) return {};
  const Result<std::string> bytes = readFile(path);
  return link->record(bytes.ok() ? add(*link, type, *bytes, path)
                                 : failInLibrary(NVJITLINK_ERROR_INVALID_INPUT, "{}", bytes.error().message));
}

Status completeLink(nvJitLinkHandle handle) {
  const std::shared_ptr<Link> link = TRY(links().find(handle));
  return link->record(complete(*link));
}

Result<size_t> getProductSize(nvJitLinkHandle handle, Product product) {
  const std::shared_ptr<Link> link = TRY(links().find(handle));
  return TRY(bytesOf(*link, product)).size();
}

Status copyProduct(nvJitLinkHandle handle, Product product, void* to) {
  const std::shared_ptr<Link> link = TRY(links().find(handle));
  return calls::copyOut(TRY(bytesOf(*link, product)), to);
}

}  // namespace vernier::jit_link
