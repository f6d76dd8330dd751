// The redirector, which scaleenv names in LD_AUDIT. Where a process asks the loader for a CUDA library that the toolkit
// has, it gets the toolkit's, whatever its DT_RPATH or the path that it gave to dlopen. The loader calls these
// functions under its own lock, and never for a call between libraries.

#include <link.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "scaleenv/redirect/bare.h"
#include "scaleenv/redirect/static_tls.h"

namespace vernier::redirect {
namespace {

constexpr std::string_view kOwnPath = "/lib64/libvernier-redirect.so";

constinit Text toolkitText;
/// Empty if LD_AUDIT does not name this library.
constinit std::string_view toolkit;
constinit StaticTls staticTls;
constinit bool starting = true;

/// Under the scaleenv of one toolkit inside that of another, both redirectors follow the inner one, which is first.
std::string_view toolkitIn(std::string_view auditors) {
  const size_t end = auditors.find(kOwnPath);
  if (end == std::string_view::npos) return {};
  const std::string_view head = before(auditors, end);
  return toolkitText.assign({from(head, head.rfind(':') + 1)});
}

/// "/a/libnvrtc.so.12.9.86" gives "libnvrtc.so.12". A name that is not like those of CUDA's libraries gives nothing.
std::string_view sonameOf(std::string_view path) {
  constexpr std::string_view kVersioned = ".so.";
  const std::string_view name = from(path, path.rfind('/') + 1);
  if (!name.starts_with("libcu") && !name.starts_with("libnv")) return {};
  if (name.ends_with(".so")) return name;
  const size_t suffix = name.find(kVersioned);
  if (suffix == std::string_view::npos) return {};
  return before(name, name.find('.', suffix + kVersioned.size()));
}

/// The loader copies the result before it asks again.
const char* redirected(const char* path) {
  static constinit Text ours;
  const std::string_view soname = sonameOf(path);
  if (soname.empty() || toolkit.empty()) return path;
  for (const std::string_view folder : {"/lib64/", "/nvvm/lib64/"}) {
    const char* candidate = ours.assign({toolkit, folder, soname});
    if (systemCall(SYS_access, candidate, F_OK) == 0) return candidate;
  }
  return path;
}

__attribute__((constructor)) void begin(int /*count*/, char** arguments, char** variables) {
  size_t count = 0;
  while (variables[count] != nullptr) ++count;
  const Start start{arguments, {variables, count}};
  if (const char* auditors = start.valueOf("LD_AUDIT=")) toolkit = toolkitIn(auditors);
  staticTls.begin(start);
}

}  // namespace
}  // namespace vernier::redirect

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name): <link.h> names
// these.
extern "C" {

#pragma GCC visibility push(default)

unsigned la_version(unsigned /*version*/) { return 1; }

char* la_objsearch(const char* name, uintptr_t* /*cookie*/, unsigned stage) {
  return const_cast<char*>(stage == LA_SER_ORIG ? vernier::redirect::redirected(name) : name);
}

unsigned la_objopen(link_map* object, Lmid_t space, uintptr_t* /*cookie*/) {
  if (vernier::redirect::starting && space == LM_ID_BASE) vernier::redirect::staticTls.makeRoomFor(*object);
  return 0;
}

void la_activity(uintptr_t* cookie, unsigned activity) {
  // The cookie is the namespace's first object. Only the program has no name, and an auditor that comes later has one.
  const auto* first = reinterpret_cast<const link_map*>(*cookie);
  if (activity == LA_ACT_CONSISTENT && first->l_name[0] == '\0') vernier::redirect::starting = false;
}

#pragma GCC visibility pop
}  // extern "C"
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
