#include "compiler/nvcc/other_toolkits.h"

#include <algorithm>
#include <cstdlib>
#include <ranges>
#include <regex>

#include "compiler/nvcc/own_libraries.h"

namespace vernier::compiler {
namespace {

namespace fs = std::filesystem;
using Words = Options::Words;

bool holdsAny(const fs::path& folder, std::initializer_list<const char*> names) {
  std::error_code unreadable;
  return std::ranges::any_of(names, [&](const char* name) { return fs::exists(folder / name, unreadable); });
}

/// cuda.h does not count, since projects have files of their own by that name.
bool holdsRuntimeHeaders(const fs::path& folder) { return holdsAny(folder, {"cuda_runtime.h", "cuda_runtime_api.h"}); }

bool holdsRuntimeLibraries(const fs::path& folder) { return holdsAny(folder, {"libcudart.so", "libcudart_static.a"}); }

/// Debian and conda put CUDA's files among all the others.
bool isSharedPrefix(const fs::path& root) {
  return root == "/usr" || root == "/usr/local" || holdsAny(root, {"conda-meta"});
}

bool isOnlyAToolkit(const fs::path& root) {
  return !isSharedPrefix(root) && holdsRuntimeHeaders(root / "include") &&
         (holdsAny(root, {"bin/nvcc", "nvvm"}) || holdsRuntimeLibraries(root / "lib64") ||
          holdsRuntimeLibraries(root / "lib"));
}

fs::path resolved(const fs::path& path) {
  std::error_code absent;
  return fs::canonical(path, absent);
}

bool areSame(const fs::path& one, const fs::path& other) {
  std::error_code absent;
  return fs::equivalent(one, other, absent);
}

class Filter {
 public:
  Filter(Options& options, const Toolkit& toolkit) : options_(options), toolkit_(toolkit) {}

  Result<Words> run() {
    for (Words* flags : {&options_.preprocessorFlags, &options_.hostFlags, &options_.linkerFlags}) filterFlags(*flags);
    for (const char* name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"}) filterVariable(name);
    TRY(replaceLibraries());
    return leftOut_;
  }

 private:
  /// Whether these are the headers or libraries of a toolkit that has folders of its own.
  bool isForeign(const fs::path& given) const {
    fs::path folder = resolved(given);
    if (folder.filename() == "stubs") folder = folder.parent_path();
    const std::string name = folder.filename();
    return (name == "include" || name == "lib" || name == "lib64") && !areSame(folder.parent_path(), toolkit_.root) &&
           isOnlyAToolkit(folder.parent_path());
  }

  bool leavesOut(const std::string& folder) {
    if (!isForeign(folder)) return false;
    if (std::ranges::count(leftOut_, folder) == 0) leftOut_.push_back(folder);
    return true;
  }

  /// The compiler searches its own folders last, however they are named.
  bool wouldHideOurHeaders(const fs::path& given) const {
    const fs::path folder = resolved(given);
    return !folder.empty() && folder != "/usr/include" && folder != "/usr/local/include" &&
           holdsRuntimeHeaders(folder) && !areSame(folder, toolkit_.headers());
  }

  /// Adds nothing if the flag is to be left out.
  void addFiltered(Words& flags, const std::string& flag, const std::string& path) {
    if (flag == "-include") {
      const fs::path own = toolkit_.headers() / fs::path(path).filename();
      flags.insert(flags.end(), {flag, isForeign(fs::path(path).parent_path()) ? own.native() : path});
    } else if (leavesOut(path)) {
      return;
    } else if (flag == "-L") {
      flags.push_back(flag + path);
    } else {
      flags.insert(flags.end(), {flag != "-idirafter" && wouldHideOurHeaders(path) ? "-isystem" : flag, path});
    }
  }

  void filterFlags(Words& flags) {
    static const std::regex kTakesPath("(-I|-isystem|-iquote|-idirafter|-include(?!-pch)|-L)(.*)");
    Words kept;
    for (auto word = flags.begin(); word != flags.end(); ++word) {
      std::smatch parts;
      if (*word == "-Xlinker" && word + 1 != flags.end()) {
        const std::string& passed = *++word;
        if (!passed.starts_with("-L") || !leavesOut(passed.substr(2))) kept.insert(kept.end(), {"-Xlinker", passed});
      } else if (word->starts_with("-Wl,-L") && leavesOut(word->substr(word->find('L') + 1))) {
        continue;
      } else if (std::regex_match(*word, parts, kTakesPath) && (parts.length(2) != 0 || word + 1 != flags.end())) {
        addFiltered(kept, parts[1], parts.length(2) != 0 ? parts.str(2) : *++word);
      } else {
        kept.push_back(*word);
      }
    }
    flags = std::move(kept);
  }

  void filterVariable(const std::string& name) {
    const char* value = std::getenv(name.c_str());
    if (value == nullptr) return;
    Words kept;
    for (const auto piece : std::views::split(std::string_view(value), ':')) {
      const std::string folder(piece.begin(), piece.end());
      if (isForeign(folder)) continue;
      // A folder that is named as a system one too takes that place in the order.
      if (name == "CPATH" && wouldHideOurHeaders(folder)) addFiltered(options_.preprocessorFlags, "-isystem", folder);
      kept.push_back(folder);
    }
    setenv(name.c_str(), join(kept, ":").c_str(), 1);
  }

  Status replaceLibraries() {
    std::vector<Input> kept;
    for (Input& input : options_.inputs) {
      const fs::path path = input.path;
      if (const auto name = ownLibraryLike(path.filename()); name && path.is_absolute()) {
        options_.linkerFlags.push_back("-l" + *name);
      } else if (input.language == Language::Linkable && isForeign(path.parent_path())) {
        return failure("'{}' belongs to another CUDA toolkit, and cannot work with Vernier; build without it",
                       input.path);
      } else {
        kept.push_back(std::move(input));
      }
    }
    options_.inputs = std::move(kept);
    return {};
  }

  Options& options_;
  const Toolkit& toolkit_;
  Words leftOut_;
};

}  // namespace

Result<std::vector<std::string>> leaveOutOtherToolkits(Options& options, const Toolkit& toolkit) {
  return Filter(options, toolkit).run();
}

}  // namespace vernier::compiler
