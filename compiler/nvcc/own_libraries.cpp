#include "compiler/nvcc/own_libraries.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <regex>

namespace vernier::compiler {
namespace {

/// What stands behind libNAME_static.a.
enum class StaticForm : uint8_t { None, Archive, SharedLibrary };

struct Library {
  std::string_view name;
  StaticForm staticForm;
  bool isShared = true;
};

constexpr std::array kLibraries = std::to_array<Library>({
    {"cuda", StaticForm::None},
    {"nvidia-ml", StaticForm::None},
    {"cudart", StaticForm::Archive},
    {"nvrtc", StaticForm::Archive},
    {"nvfatbin", StaticForm::Archive},
    {"nvJitLink", StaticForm::Archive},
    {"nvptxcompiler", StaticForm::Archive, false},
    {"cublas", StaticForm::SharedLibrary},
    {"cublasLt", StaticForm::SharedLibrary},
    {"cufft", StaticForm::SharedLibrary},
    {"curand", StaticForm::SharedLibrary},
    {"cusolver", StaticForm::SharedLibrary},
    {"cusparse", StaticForm::SharedLibrary},
});

const Library* libraryNamed(std::string_view name) {
  const auto* found = std::ranges::find(kLibraries, name, &Library::name);
  return found != kLibraries.end() ? found : nullptr;
}

}  // namespace

std::optional<std::string> ownLibraryLike(const std::string& file) {
  if (file == "libcudadevrt.a") return "cudadevrt";
  static const std::regex kFile(R"(lib([^_.]+)(?:\.so[.0-9]*|(_static)\.a))");
  std::smatch parts;
  const Library* library = std::regex_match(file, parts, kFile) ? libraryNamed(parts.str(1)) : nullptr;
  if (library == nullptr || !(parts[2].matched ? library->staticForm != StaticForm::None : library->isShared))
    return std::nullopt;
  return parts.str(1) + parts.str(2);
}

bool needsSharedLibrary(std::string_view name) {
  const size_t ending = name.find("_static");
  const Library* library = libraryNamed(name.substr(0, ending));
  if (library == nullptr) return false;
  return ending == std::string_view::npos ? library->isShared : library->staticForm == StaticForm::SharedLibrary;
}

}  // namespace vernier::compiler
