#include "scaleenv/redirect/static_tls.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>

namespace vernier::redirect {
namespace {

constexpr std::string_view kVariable = "GLIBC_TUNABLES=";
constexpr std::string_view kTunable = "glibc.rtld.optional_static_tls=";
/// Our value is octal with this many digits, and last in the variable. That tells it from a user's.
constexpr size_t kDigits = 20;
/// What the libraries may take of glibc's own spare room, which is about twice as much.
constexpr size_t kSpareBytes = 1024;

uintptr_t dynamicValue(const link_map& object, Elf64_Sxword tag) {
  for (const Elf64_Dyn* entry = object.l_ld; entry != nullptr && entry->d_tag != DT_NULL; ++entry)
    if (entry->d_tag == tag) return entry->d_un.d_val;
  return 0;
}

/// A program reaches a library's thread-local variable by a fixed offset, which puts that library in static storage.
bool usesLibrariesVariables(const link_map& program) {
  uintptr_t address = dynamicValue(program, DT_RELA);
  // The loader has added the base already, unless the dynamic section is read-only.
  if (address < program.l_addr) address += program.l_addr;
  const std::span all(reinterpret_cast<const Elf64_Rela*>(address),
                      dynamicValue(program, DT_RELASZ) / sizeof(Elf64_Rela));
  return std::ranges::any_of(all.subspan(std::min(all.size(), dynamicValue(program, DT_RELACOUNT))),
                             [](const Elf64_Rela& each) { return ELF64_R_TYPE(each.r_info) == R_X86_64_TPOFF64; });
}

size_t threadLocalBytes(const char* path) {
  const long file = systemCall(SYS_open, path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return 0;
  Elf64_Ehdr header{};
  std::array<Elf64_Phdr, 64> segments{};
  systemCall(SYS_read, file, &header, sizeof header);
  systemCall(SYS_lseek, file, header.e_phoff, SEEK_SET);
  systemCall(SYS_read, file, segments.data(), std::min<size_t>(header.e_phnum, segments.size()) * sizeof(Elf64_Phdr));
  systemCall(SYS_close, file);
  const auto found = std::ranges::find(segments, Elf64_Word{PT_TLS}, &Elf64_Phdr::p_type);
  return found == segments.end() ? 0 : found->p_memsz + found->p_align;
}

/// The kernel gives the loader's address, unless the loader itself was run as the command.
bool wasStartedByItsOwnName(const Start& start) {
  const auto* entry = reinterpret_cast<const Elf64_auxv_t*>(start.variables.data() + start.variables.size() + 1);
  while (entry->a_type != AT_NULL && entry->a_type != AT_BASE) ++entry;
  return entry->a_type == AT_BASE && entry->a_un.a_val != 0;
}

bool contains(const char* text, std::string_view part) {
  return text != nullptr && std::string_view(text).find(part) != std::string_view::npos;
}

}  // namespace

void StaticTls::begin(const Start& start) {
  start_ = start;
  char* value = start.valueOf(kVariable);
  if (value == nullptr) return;
  const std::string_view tunables = value;
  const size_t position = tunables.rfind(kTunable);
  if (position == std::string_view::npos || position + kTunable.size() + kDigits != tunables.size()) return;
  for (const char digit : from(tunables, position + kTunable.size())) reserved_ = reserved_ * 8 + (digit - '0');
  value[position == 0 ? 0 : position - 1] = '\0';
}

void StaticTls::makeRoomFor(const link_map& object) {
  if (object.l_name[0] == '\0') {
    programUsesLibrariesVariables_ = usesLibrariesVariables(object);
    return;
  }
  if (!programUsesLibrariesVariables_ && (dynamicValue(object, DT_FLAGS) & DF_STATIC_TLS) == 0) return;
  needed_ += threadLocalBytes(object.l_name);
  if (needed_ > reserved_ + kSpareBytes && canStartAgain()) startAgain();
}

bool StaticTls::canStartAgain() const {
  // The user's own size stands, and Valgrind would not follow the process.
  return !contains(start_.valueOf(kVariable), kTunable) && !contains(start_.valueOf("LD_PRELOAD="), "/vgpreload_") &&
         wasStartedByItsOwnName(start_);
}

void StaticTls::startAgain() const {
  std::array<char, kDigits> digits{};
  for (size_t i = 0; i < kDigits; ++i) digits[kDigits - 1 - i] = static_cast<char>('0' + (needed_ >> (3 * i)) % 8);
  const char* value = start_.valueOf(kVariable);
  const std::string_view others = value != nullptr ? value : "";
  Text tunables;
  auto** variables = static_cast<char**>(__builtin_alloca((start_.variables.size() + 2) * sizeof(char*)));
  char** next = variables;
  for (char* variable : start_.variables)
    if (!std::string_view(variable).starts_with(kVariable)) *next++ = variable;
  next[0] = tunables.assign({kVariable, others, others.empty() ? "" : ":", kTunable, {digits.data(), digits.size()}});
  next[1] = nullptr;
  if (*next[0] == '\0') return;

  // By its own path, since the process takes its name from that.
  std::array<char, PATH_MAX> program{};
  if (systemCall(SYS_readlink, "/proc/self/exe", program.data(), program.size() - 1) > 0)
    systemCall(SYS_execve, program.data(), start_.arguments, variables);
}

}  // namespace vernier::redirect
