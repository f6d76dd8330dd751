// The tool's side of NVTX. Its header, ours or NVIDIA's, loads the library that NVTX_INJECTION64_PATH names, and lets
// that fill in tables of functions.

#include <nvtx3/nvToolsExt.h>
#include <pthread.h>

#include <boost/locale/encoding_utf.hpp>
#include <cmath>
#include <set>

#include "runtime/core/runtime.h"
#include "runtime/observers/timeline/recording.h"

namespace vernier::observers {
namespace {

using device::hostTime;

/// Beyond so many ranges that are open, the program has forgotten to end them.
constexpr size_t kMostOpenRanges = 65536;

std::string textOf(const char* text) { return text != nullptr ? text : ""; }
std::string textOf(const wchar_t* text) { return text != nullptr ? boost::locale::conv::utf_to_utf<char>(text) : ""; }
/// The handle of a domain or of a registered string is the address of its text.
std::string textOfHandle(const void* handle) {
  return handle != nullptr ? *static_cast<const std::string*>(handle) : "";
}

/// What all threads share. The mutex guards the rest.
struct Registry {
  struct Range {
    Take take;
    std::string name;
  };

  static Registry& instance() {
    static Registry& registry = *[] {
      pthread_atfork([] { instance().mutex.lock(); }, [] { instance().mutex.unlock(); },
                     [] { instance().mutex.unlock(); });
      return new Registry();
    }();
    return registry;
  }

  std::mutex mutex;
  std::set<std::string> texts;
  std::map<std::pair<nvtxDomainHandle_t, uint32_t>, std::string> categories;
  std::map<nvtxRangeId_t, Range> ranges;
  nvtxRangeId_t lastRange = 0;
};

/// The ranges that a thread has pushed in one domain.
struct Pushed {
  std::vector<BegunSlice> slices;
  size_t depth = 0;
};

Pushed& pushedIn(nvtxDomainHandle_t domain) {
  using ByDomain = std::map<nvtxDomainHandle_t, Pushed>;
  // A thread_local would be gone before the static destructors that may still pop.
  static const pthread_key_t kKey = [] {
    pthread_key_t key = 0;
    pthread_key_create(&key, [](void* stacks) { delete static_cast<ByDomain*>(stacks); });
    return key;
  }();
  if (pthread_getspecific(kKey) == nullptr) pthread_setspecific(kKey, new ByDomain());
  return (*static_cast<ByDomain*>(pthread_getspecific(kKey)))[domain];
}

/// The fields that the program's version of the struct has.
nvtxEventAttributes_t attributesOf(const nvtxEventAttributes_t* given) {
  nvtxEventAttributes_t attributes{};
  if (given != nullptr) std::memcpy(&attributes, given, std::min<size_t>(given->size, sizeof attributes));
  return attributes;
}

nvtxEventAttributes_t attributesOf(const char* text) {
  nvtxEventAttributes_t attributes{};
  attributes.messageType = NVTX_MESSAGE_TYPE_ASCII;
  attributes.message.ascii = text;
  return attributes;
}

nvtxEventAttributes_t attributesOf(const wchar_t* text) {
  nvtxEventAttributes_t attributes{};
  attributes.messageType = NVTX_MESSAGE_TYPE_UNICODE;
  attributes.message.unicode = text;
  return attributes;
}

std::string messageOf(const nvtxEventAttributes_t& attributes) {
  switch (attributes.messageType) {
    case NVTX_MESSAGE_TYPE_ASCII: return textOf(attributes.message.ascii);
    case NVTX_MESSAGE_TYPE_UNICODE: return textOf(attributes.message.unicode);
    case NVTX_MESSAGE_TYPE_REGISTERED: return textOfHandle(attributes.message.registered);
    default: return "";
  }
}

void addPayload(Event& event, const nvtxEventAttributes_t& attributes) {
  // JSON has no number for an infinity or a NaN.
  const auto addReal = [&](auto value) {
    std::isfinite(value) ? event.number("payload", value) : event.text("payload", formatted("{}", value));
  };
  switch (attributes.payloadType) {
    case NVTX_PAYLOAD_TYPE_UNSIGNED_INT64: event.number("payload", attributes.payload.ullValue); break;
    case NVTX_PAYLOAD_TYPE_INT64: event.number("payload", attributes.payload.llValue); break;
    case NVTX_PAYLOAD_TYPE_UNSIGNED_INT32: event.number("payload", attributes.payload.uiValue); break;
    case NVTX_PAYLOAD_TYPE_INT32: event.number("payload", attributes.payload.iValue); break;
    case NVTX_PAYLOAD_TYPE_DOUBLE: addReal(attributes.payload.dValue); break;
    case NVTX_PAYLOAD_TYPE_FLOAT: addReal(attributes.payload.fValue); break;
    default: break;
  }
}

Event& addArguments(Event& event, nvtxDomainHandle_t domain, const nvtxEventAttributes_t& attributes) {
  event.arguments();
  if (domain != nullptr) event.text("domain", textOfHandle(domain));
  if (attributes.colorType == NVTX_COLOR_ARGB) event.text("color", formatted("#{:08x}", attributes.color));
  addPayload(event, attributes);
  if (attributes.category == 0) return event;
  Registry& registry = Registry::instance();
  const std::lock_guard lock(registry.mutex);
  const auto named = registry.categories.find({domain, attributes.category});
  return named != registry.categories.end() ? event.text("category", named->second)
                                            : event.number("category", attributes.category);
}

Event eventNow(std::string_view name, int64_t time = hostTime()) {
  return {name, "nvtx", Recording::instance().trackOfThisThread(), time};
}

// `Given` is what a call takes for its message: narrow text, wide text or attributes.

template <typename Given>
void mark(nvtxDomainHandle_t domain, const Given* given) {
  const Take take = Recording::instance().take();
  if (take == 0) return;
  const nvtxEventAttributes_t attributes = attributesOf(given);
  Event event = eventNow(messageOf(attributes));
  Recording::instance().write(take, addArguments(event, domain, attributes).finish(Phase::Instant));
}

template <typename Given>
int push(nvtxDomainHandle_t domain, const Given* given) {
  Pushed& pushed = pushedIn(domain);
  if (pushed.depth >= kMostOpenRanges) return static_cast<int>(pushed.depth++);
  BegunSlice& slice = pushed.slices.emplace_back();
  if (const Take take = Recording::instance().take(); take != 0) {
    const nvtxEventAttributes_t attributes = attributesOf(given);
    const int64_t now = hostTime();
    Event event = eventNow(messageOf(attributes), now);
    slice = Recording::instance().begin(take, addArguments(event, domain, attributes), now);
  }
  return static_cast<int>(pushed.depth++);
}

int pop(nvtxDomainHandle_t domain) {
  Pushed& pushed = pushedIn(domain);
  if (pushed.depth == 0) return -1;
  if (--pushed.depth < pushed.slices.size()) {
    Recording::instance().end(pushed.slices.back(), hostTime());
    pushed.slices.pop_back();
  }
  return static_cast<int>(pushed.depth);
}

template <typename Given>
nvtxRangeId_t startRange(nvtxDomainHandle_t domain, const Given* given) {
  const Take take = Recording::instance().take();
  const nvtxEventAttributes_t attributes = attributesOf(given);
  const std::string name = messageOf(attributes);
  Registry& registry = Registry::instance();
  std::unique_lock lock(registry.mutex);
  const nvtxRangeId_t range = ++registry.lastRange;
  if (take == 0) return range;
  if (registry.ranges.size() == kMostOpenRanges) registry.ranges.erase(registry.ranges.begin());
  registry.ranges[range] = {take, name};
  lock.unlock();
  Event event = eventNow(name);
  Recording::instance().write(take,
                              addArguments(event.number("id", range), domain, attributes).finish(Phase::AsyncBegin));
  return range;
}

void endRange(nvtxDomainHandle_t /*domain*/, nvtxRangeId_t range) {
  std::unique_lock lock(Registry::instance().mutex);
  const auto ended = Registry::instance().ranges.extract(range);
  lock.unlock();
  if (ended.empty()) return;
  Recording::instance().write(ended.mapped().take,
                              eventNow(ended.mapped().name).number("id", range).finish(Phase::AsyncEnd));
}

/// The same text always gets the same handle.
template <typename Letter>
const void* keepText(const Letter* text) {
  const std::lock_guard lock(Registry::instance().mutex);
  return &*Registry::instance().texts.insert(textOf(text)).first;
}

template <typename Letter>
const void* registerString(nvtxDomainHandle_t /*domain*/, const Letter* text) {
  return keepText(text);
}

template <typename Letter>
void nameCategory(nvtxDomainHandle_t domain, uint32_t category, const Letter* name) {
  const std::lock_guard lock(Registry::instance().mutex);
  Registry::instance().categories[{domain, category}] = textOf(name);
}

template <typename Letter>
void nameThread(uint32_t thread, const Letter* name) {
  // Programs pass the low half of pthread_self() too.
  const bool isSelf = thread == static_cast<uint32_t>(pthread_self());
  Recording::instance().nameThread(isSelf ? gettid() : thread, textOf(name));
}

template <typename Letter>
void nameStream(cudaStream_t handle, const Letter* name) {
  core::Runtime& runtime = core::Runtime::instance();
  if (!runtime.started()) return;
  const bool isLegacy = handle == nullptr || handle == cudaStreamLegacy;
  const Result<std::shared_ptr<core::Stream>> stream =
      isLegacy ? runtime.currentContext().legacyStream() : runtime.stream(handle);
  if (stream.ok()) Recording::instance().nameStream((*stream)->id(), textOf(name));
}

template <auto kFunction>
struct InDefaultDomain;

template <typename Returned, typename... Parameters, Returned (*kFunction)(nvtxDomainHandle_t, Parameters...)>
struct InDefaultDomain<kFunction> {
  static Returned call(Parameters... arguments) { return kFunction(nullptr, arguments...); }
};

template <auto kFunction>
constexpr auto kPlain = &InDefaultDomain<kFunction>::call;

/// Fills a module's slots from `first` on.
void install(const __vernierNvtxCallbacks& callbacks, int module, unsigned first, auto... functions) {
  __vernierNvtxFunction** slots = nullptr;
  unsigned last = 0;
  if (callbacks.findSlots(module, &slots, &last) == 0) return;
  for (unsigned slot = first; const auto function : {reinterpret_cast<__vernierNvtxFunction>(functions)...}) {
    if (slot <= last && slots[slot] != nullptr) *slots[slot] = function;
    ++slot;
  }
}

void installAll(const __vernierNvtxCallbacks& callbacks) {
  using Attributes = nvtxEventAttributes_t;
  install(callbacks, __VERNIER_NVTX_CORE, 1,                                    //
          kPlain<mark<Attributes>>, kPlain<mark<char>>, kPlain<mark<wchar_t>>,  //
          kPlain<startRange<Attributes>>, kPlain<startRange<char>>, kPlain<startRange<wchar_t>>, kPlain<endRange>,
          kPlain<push<Attributes>>, kPlain<push<char>>, kPlain<push<wchar_t>>, kPlain<pop>,  //
          kPlain<nameCategory<char>>, kPlain<nameCategory<wchar_t>>, &nameThread<char>, &nameThread<wchar_t>);
  install(callbacks, __VERNIER_NVTX_DOMAINS, 1, &mark<Attributes>, &startRange<Attributes>, &endRange,
          &push<Attributes>, &pop);
  install(callbacks, __VERNIER_NVTX_DOMAINS, 8, &nameCategory<char>, &nameCategory<wchar_t>, &registerString<char>,
          &registerString<wchar_t>, &keepText<char>, &keepText<wchar_t>);
  install(callbacks, __VERNIER_NVTX_DRIVER, 5, &nameStream<char>, &nameStream<wchar_t>);
  install(callbacks, __VERNIER_NVTX_RUNTIME, 3, &nameStream<char>, &nameStream<wchar_t>);
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): NVTX looks for this name.
extern "C" [[gnu::visibility("default")]] int InitializeInjectionNvtx2(const void* (*findTable)(uint32_t)) {
  const Recording* recording = Recording::start();
  const auto* callbacks = static_cast<const __vernierNvtxCallbacks*>(findTable(__VERNIER_NVTX_CALLBACKS));
  if (recording == nullptr || !recording->isTracing() || callbacks == nullptr) return 0;
  installAll(*callbacks);
  return 1;
}

}  // namespace vernier::observers
