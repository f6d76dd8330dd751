// NVTX for C++: ranges that end with their scope, and domains, strings and categories that are registered once.
#ifndef NVTX3_CPP_DEFINITIONS_V1_0
#define NVTX3_CPP_DEFINITIONS_V1_0
#define NVTX3_CPP_VERSION_MAJOR 1
#define NVTX3_CPP_VERSION_MINOR 0

#include <cstddef>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>

#include "nvToolsExt.h"

namespace nvtx3 {
inline namespace v1 {

/// A type with a static member `name` stands for a domain.
class domain {
 public:
  struct global {};

  domain(const domain&) = delete;
  domain& operator=(const domain&) = delete;

  template <typename D = global>
  static const domain& get() noexcept {
    static const domain instance(create(static_cast<D*>(nullptr)));
    return instance;
  }

  operator nvtxDomainHandle_t() const noexcept { return handle_; }

 private:
  explicit domain(nvtxDomainHandle_t handle) noexcept : handle_(handle) {}

  static nvtxDomainHandle_t create(global*) noexcept { return nullptr; }
  template <typename D>
  static nvtxDomainHandle_t create(D*) noexcept {
    return named(D::name);
  }
  static nvtxDomainHandle_t named(const char* name) noexcept { return nvtxDomainCreateA(name); }
  static nvtxDomainHandle_t named(const wchar_t* name) noexcept { return nvtxDomainCreateW(name); }

  nvtxDomainHandle_t handle_;
};

struct rgb {
  using component_type = uint8_t;
  constexpr rgb(component_type r, component_type g, component_type b) noexcept : red(r), green(g), blue(b) {}

  component_type red, green, blue;
};

struct argb final : rgb {
  constexpr argb(component_type a, component_type r, component_type g, component_type b) noexcept
      : rgb(r, g, b), alpha(a) {}

  component_type alpha;
};

class color {
 public:
  using value_type = uint32_t;

  constexpr explicit color(value_type bits) noexcept : value_(bits) {}
  constexpr color(argb c) noexcept : value_(value_type{c.alpha} << 24 | c.red << 16 | c.green << 8 | c.blue) {}
  constexpr color(rgb c) noexcept : color(argb(0xff, c.red, c.green, c.blue)) {}

  constexpr value_type get_value() const noexcept { return value_; }
  constexpr nvtxColorType_t get_type() const noexcept { return NVTX_COLOR_ARGB; }

 private:
  value_type value_;
};

class category {
 public:
  using id_type = uint32_t;

  constexpr explicit category(id_type id) noexcept : id_(id) {}
  constexpr id_type get_id() const noexcept { return id_; }

 private:
  id_type id_;
};

template <typename D = domain::global>
class named_category_in final : public category {
 public:
  named_category_in(id_type id, const char* name) noexcept : category(id) {
    nvtxDomainNameCategoryA(domain::get<D>(), id, name);
  }
  named_category_in(id_type id, const wchar_t* name) noexcept : category(id) {
    nvtxDomainNameCategoryW(domain::get<D>(), id, name);
  }

  /// For a type with the static members `id` and `name`.
  template <typename C>
  static const named_category_in& get() noexcept {
    static const named_category_in instance(C::id, C::name);
    return instance;
  }
};

template <typename D = domain::global>
class registered_string_in {
 public:
  explicit registered_string_in(const char* text) noexcept
      : handle_(nvtxDomainRegisterStringA(domain::get<D>(), text)) {}
  explicit registered_string_in(const wchar_t* text) noexcept
      : handle_(nvtxDomainRegisterStringW(domain::get<D>(), text)) {}
  explicit registered_string_in(const std::string& text) noexcept : registered_string_in(text.c_str()) {}
  explicit registered_string_in(const std::wstring& text) noexcept : registered_string_in(text.c_str()) {}

  /// For a type with a static member `message`.
  template <typename M>
  static const registered_string_in& get() noexcept {
    static const registered_string_in instance(M::message);
    return instance;
  }

  nvtxStringHandle_t get_handle() const noexcept { return handle_; }

 private:
  nvtxStringHandle_t handle_;
};

/// It does not own its text.
class message {
 public:
  using value_type = nvtxMessageValue_t;

  constexpr message(const char* text) noexcept : type_(NVTX_MESSAGE_TYPE_ASCII), value_{text} {}
  message(const wchar_t* text) noexcept : type_(NVTX_MESSAGE_TYPE_UNICODE) { value_.unicode = text; }
  message(const std::string& text) noexcept : message(text.c_str()) {}
  message(const std::wstring& text) noexcept : message(text.c_str()) {}
  message(std::string&&) = delete;
  message(std::wstring&&) = delete;
  message(nvtxStringHandle_t handle) noexcept : type_(NVTX_MESSAGE_TYPE_REGISTERED) { value_.registered = handle; }
  template <typename D>
  message(const registered_string_in<D>& text) noexcept : message(text.get_handle()) {}
  constexpr message(nvtxMessageType_t type, const value_type& value) noexcept : type_(type), value_(value) {}

  constexpr value_type get_value() const noexcept { return value_; }
  constexpr nvtxMessageType_t get_type() const noexcept { return type_; }

 private:
  nvtxMessageType_t type_;
  value_type value_{};
};

class payload {
 public:
  using value_type = decltype(nvtxEventAttributes_t::payload);

  explicit payload(int64_t value) noexcept : type_(NVTX_PAYLOAD_TYPE_INT64) { value_.llValue = value; }
  explicit payload(int32_t value) noexcept : type_(NVTX_PAYLOAD_TYPE_INT32) { value_.iValue = value; }
  explicit payload(uint64_t value) noexcept : type_(NVTX_PAYLOAD_TYPE_UNSIGNED_INT64) { value_.ullValue = value; }
  explicit payload(uint32_t value) noexcept : type_(NVTX_PAYLOAD_TYPE_UNSIGNED_INT32) { value_.uiValue = value; }
  explicit payload(float value) noexcept : type_(NVTX_PAYLOAD_TYPE_FLOAT) { value_.fValue = value; }
  explicit payload(double value) noexcept : type_(NVTX_PAYLOAD_TYPE_DOUBLE) { value_.dValue = value; }
  payload(nvtxPayloadType_t type, const value_type& value) noexcept : type_(type), value_(value) {}

  value_type get_value() const noexcept { return value_; }
  nvtxPayloadType_t get_type() const noexcept { return type_; }

 private:
  nvtxPayloadType_t type_;
  value_type value_{};
};

/// Takes a category, a color, a payload and a message in any order. Of two of a kind, the first counts.
class event_attributes {
 public:
  using value_type = nvtxEventAttributes_t;

  event_attributes() noexcept {
    value_.version = NVTX_VERSION;
    value_.size = sizeof value_;
  }

  template <typename... Rest>
  explicit event_attributes(const category& first, const Rest&... rest) noexcept : event_attributes(rest...) {
    value_.category = first.get_id();
  }

  template <typename... Rest>
  explicit event_attributes(const color& first, const Rest&... rest) noexcept : event_attributes(rest...) {
    value_.colorType = first.get_type();
    value_.color = first.get_value();
  }

  template <typename... Rest>
  explicit event_attributes(const payload& first, const Rest&... rest) noexcept : event_attributes(rest...) {
    value_.payloadType = first.get_type();
    value_.payload = first.get_value();
  }

  template <typename... Rest>
  explicit event_attributes(const message& first, const Rest&... rest) noexcept : event_attributes(rest...) {
    value_.messageType = first.get_type();
    value_.message = first.get_value();
  }

  const value_type* get() const noexcept { return &value_; }

 private:
  value_type value_{};
};

// Each of the following takes an event_attributes, or what one can be made from.

template <typename D = domain::global>
class scoped_range_in {
 public:
  template <typename... Attributes>
  explicit scoped_range_in(const Attributes&... attributes) noexcept {
    nvtxDomainRangePushEx(domain::get<D>(), event_attributes(attributes...).get());
  }
  scoped_range_in() noexcept : scoped_range_in(event_attributes()) {}
  scoped_range_in(const scoped_range_in&) = delete;
  scoped_range_in& operator=(const scoped_range_in&) = delete;
  ~scoped_range_in() noexcept { nvtxDomainRangePop(domain::get<D>()); }

  void* operator new(std::size_t) = delete;
};

struct range_handle {
  using value_type = nvtxRangeId_t;

  constexpr range_handle(std::nullptr_t = nullptr) noexcept {}
  constexpr explicit range_handle(value_type id) noexcept : id_(id) {}

  constexpr explicit operator bool() const noexcept { return id_ != 0; }
  constexpr value_type get_value() const noexcept { return id_; }
  friend constexpr bool operator==(range_handle a, range_handle b) noexcept { return a.id_ == b.id_; }
  friend constexpr bool operator!=(range_handle a, range_handle b) noexcept { return a.id_ != b.id_; }

 private:
  value_type id_ = 0;
};

template <typename D = domain::global, typename... Attributes>
range_handle start_range_in(const Attributes&... attributes) noexcept {
  return range_handle(nvtxDomainRangeStartEx(domain::get<D>(), event_attributes(attributes...).get()));
}

template <typename D = domain::global>
void end_range_in(range_handle range) noexcept {
  nvtxDomainRangeEnd(domain::get<D>(), range.get_value());
}

/// A range that can be moved, and may end on another thread.
template <typename D = domain::global>
class unique_range_in {
 public:
  template <typename... Attributes>
  explicit unique_range_in(const Attributes&... attributes) noexcept : range_(start_range_in<D>(attributes...)) {}
  unique_range_in() noexcept : unique_range_in(event_attributes()) {}

 private:
  struct ender {
    using pointer = range_handle;
    void operator()(range_handle range) const noexcept { end_range_in<D>(range); }
  };

  std::unique_ptr<range_handle, ender> range_;
};

template <typename D = domain::global, typename... Attributes>
void mark_in(const Attributes&... attributes) noexcept {
  nvtxDomainMarkEx(domain::get<D>(), event_attributes(attributes...).get());
}

using named_category = named_category_in<>;
using registered_string = registered_string_in<>;
using scoped_range = scoped_range_in<>;
using unique_range = unique_range_in<>;

template <typename... Attributes>
range_handle start_range(const Attributes&... attributes) noexcept {
  return start_range_in<>(attributes...);
}

inline void end_range(range_handle range) noexcept { end_range_in<>(range); }

template <typename... Attributes>
void mark(const Attributes&... attributes) noexcept {
  mark_in<>(attributes...);
}

namespace detail {

template <typename D>
class function_range {
 public:
  function_range(bool wanted, const registered_string_in<D>& name) noexcept : wanted_(wanted) {
    if (wanted_) nvtxDomainRangePushEx(domain::get<D>(), event_attributes(name).get());
  }
  function_range(const function_range&) = delete;
  function_range& operator=(const function_range&) = delete;
  ~function_range() noexcept {
    if (wanted_) nvtxDomainRangePop(domain::get<D>());
  }

 private:
  bool wanted_;
};

}  // namespace detail
}  // namespace v1
}  // namespace nvtx3

/// A range with the name of the function, until the end of the scope.
#define NVTX3_V1_FUNC_RANGE_IF_IN(DOMAIN, WANTED)                               \
  static const ::nvtx3::v1::registered_string_in<DOMAIN> __nvtx3Name(__func__); \
  const ::nvtx3::v1::detail::function_range<DOMAIN> __nvtx3Range(static_cast<bool>(WANTED), __nvtx3Name);
#define NVTX3_V1_FUNC_RANGE_IN(DOMAIN) NVTX3_V1_FUNC_RANGE_IF_IN(DOMAIN, true)
#define NVTX3_V1_FUNC_RANGE_IF(WANTED) NVTX3_V1_FUNC_RANGE_IF_IN(::nvtx3::v1::domain::global, WANTED)
#define NVTX3_V1_FUNC_RANGE() NVTX3_V1_FUNC_RANGE_IF(true)
#define NVTX3_FUNC_RANGE NVTX3_V1_FUNC_RANGE
#define NVTX3_FUNC_RANGE_IF NVTX3_V1_FUNC_RANGE_IF
#define NVTX3_FUNC_RANGE_IN NVTX3_V1_FUNC_RANGE_IN
#define NVTX3_FUNC_RANGE_IF_IN NVTX3_V1_FUNC_RANGE_IF_IN

#endif
