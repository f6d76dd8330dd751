#include "runtime/nvrtc/compilation.h"

#include <nvrtc.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <regex>

#include "common/system/files.h"
#include "runtime/device/compile_hook.h"
#include "runtime/device/compiling/helper.h"
#include "runtime/device/stopwatch.h"

namespace vernier::nvrtc {
namespace {

namespace fs = std::filesystem;

/// A variable of this name holds the address of what a name expression names, so the PTX tells its symbol.
constexpr std::string_view kNameVariable = "__vernier_name_";

constexpr std::string_view kStartDefaultDevice =
    "#pragma clang force_cuda_host_device begin\n"
    "#pragma clang attribute __vernier.push(__attribute__((vernier_device_by_default)), apply_to = "
    "variable(is_global))\n"
    // Otherwise clang warns if the attribute has found no use.
    "extern const int __vernier_default_device;\n";
constexpr std::string_view kEndDefaultDevice =
    "#pragma clang attribute __vernier.pop\n#pragma clang force_cuda_host_device end\n";

/// Messages then have the application's names for its texts.
std::string withName(const Source& source) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  std::string directive = "#line 1 \"";
  for (const char each : source.name)
    directive += each == '"' || each == '\\' ? std::string{'\\', each} : std::string{each == '\n' ? ' ' : each};
  // The empty line ends one that the text may have continued.
  return formatted("{}\"\n{}\n\n", directive,
                   source.text.substr(source.text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0));
}

/// As in CUDA, the working folder comes after the program's own headers, and before the folders that are searched.
std::string preInclude(const std::string& name, const std::vector<Source>& headers) {
  std::error_code absent;
  const bool isFile = std::ranges::count(headers, name, &Source::name) == 0 && fs::is_regular_file(name, absent);
  const std::string path = isFile ? fs::absolute(name, absent).native() : name;
  return path.find('"') == std::string::npos ? formatted("#include \"{}\"\n", path)
                                             : formatted("#include <{}>\n", path);
}

std::string mainFile(const Input& input, const Options& options) {
  // nvcc is quick with an empty file.
  if (input.source.text.empty() && input.nameExpressions.empty() && options.macroDirectives.empty() &&
      options.preIncludes.empty())
    return "";
  std::string text = withName({"options", options.macroDirectives});
  text += "#ifdef NDEBUG\n#undef assert\n#define assert(...) ((void)0)\n#endif\n";
  if (options.defaultsToDevice) text += kStartDefaultDevice;
  for (const std::string& header : options.preIncludes) text += preInclude(header, input.headers);
  text += withName(input.source);
  if (options.defaultsToDevice) text += kEndDefaultDevice;
  for (size_t index = 0; index < input.nameExpressions.size(); ++index) {
    text +=
        withName({"name expression", formatted("extern \"C\" {{ __device__ const void* {}{} = (const void*)({}); }}",
                                               kNameVariable, index, input.nameExpressions[index])});
  }
  return text;
}

/// Returns the options with which nvcc finds them. Their folder lies so deep that no name can lead out of `root`.
Result<std::vector<std::string>> writeHeaders(const fs::path& root, const std::vector<Source>& headers) {
  ptrdiff_t depth = 0;
  for (const Source& header : headers) {
    const fs::path name = header.name;
    if (!name.has_filename() || (name.is_absolute() && header.name.find(';') != std::string::npos))
      return fail(NVRTC_ERROR_INVALID_INPUT, "'{}' cannot be the name of a header", header.name);
    depth = std::max(depth, std::count(name.begin(), name.end(), ".."));
  }
  fs::path folder = root / "headers";
  for (; depth > 0; --depth) folder /= "below";
  std::error_code reportedByTheWrite;
  fs::create_directories(folder, reportedByTheWrite);
  std::vector<std::string> options{forClang("-iquote" + folder.native()), forClang("-I" + folder.native())};
  for (const Source& header : headers) {
    const bool isAbsolute = header.name.starts_with('/');
    const fs::path file = isAbsolute ? root / formatted("absolute{}", options.size()) : folder / header.name;
    fs::create_directories(file.parent_path(), reportedByTheWrite);
    TRY(writeFile(file, withName(header)));
    if (!isAbsolute) continue;
    for (const std::string& word : {std::string("-remap-file"), formatted("{};{}", header.name, file.native())})
      options.push_back(forClang("-Xclang=" + word));
  }
  return options;
}

/// Adds a row to the table of times.
Status recordTime(const std::string& file, const std::string& name, std::chrono::milliseconds time, std::string& log) {
  const std::string headings = "File name, phase name, metric, unit\n";
  const std::string row = formatted("{}, CUDA C++ to PTX, {}, ms\n", name, time.count());
  if (file == "-") {
    log += headings + row;
    return {};
  }
  std::error_code absent;
  const bool isNew = !fs::exists(file, absent);
  if (std::ofstream(file, std::ios::app) << (isNew ? headings : "") << row << std::flush) return {};
  return fail(NVRTC_ERROR_TIME_FILE_WRITE_FAILED, "nvrtc: error: cannot add the time to '{}'\n", file);
}

/// Takes the variable's line out of the PTX. It ends in "= symbol;" or "= generic(symbol);".
Result<std::string> takeLoweredName(std::string& ptx, size_t index, const std::string& expression) {
  const std::string variable = formatted("{}{} = ", kNameVariable, index);
  const size_t found = ptx.find(variable);
  std::string symbol;
  if (found != std::string::npos) {
    const size_t start = ptx.rfind('\n', found) + 1;
    const size_t end = ptx.find(';', found);
    symbol = ptx.substr(found + variable.size(), end - found - variable.size());
    ptx.erase(start, end + 1 - start);
  }
  if (symbol.starts_with("generic(") && symbol.ends_with(')')) symbol = symbol.substr(8, symbol.size() - 9);
  if (!symbol.empty() && std::isdigit(symbol[0]) == 0 && symbol.find('+') == std::string::npos) return symbol;
  return fail(NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID, "'{}' is not the address of a kernel or of a device variable",
              expression);
}

/// Programs find out which headers to supply by looking for NVRTC's words in the log.
std::string withMissingHeaderInNvrtcsWords(const std::string& log) {
  const size_t words = log.find(": fatal error: '");
  if (words == std::string::npos) return log;
  const size_t start = log.rfind('\n', words) + 1;
  const size_t end = std::min(log.find('\n', words), log.size());
  const std::regex missing("(.*):([0-9]+):[0-9]+: fatal error: '(.*)' file not found.*");
  return log.substr(0, start) +
         std::regex_replace(log.substr(start, end - start), missing,
                            "$1($2): catastrophic error: cannot open source file \"$3\"") +
         log.substr(end);
}

}  // namespace

Result<Output> compile(const Input& input, const Options& options) {
  const fs::path helper = device::toolkitFolder() / "libexec/vernier-jit";
  if (access(helper.c_str(), X_OK) != 0)
    return fail(NVRTC_ERROR_BUILTIN_OPERATION_FAILURE, "install Vernier's compiler (there is no {})", helper.native());
  const auto start = std::chrono::steady_clock::now();
  const TemporaryFolder folder = TRY(TemporaryFolder::create());
  const fs::path source = folder.path() / "vernier-nvrtc.cu";
  TRY(writeFile(source, mainFile(input, options)));

  std::vector<std::string> command{helper, "--nvrtc", "--std=c++17"};
  std::ranges::move(TRY(writeHeaders(folder.path(), input.headers)), std::back_inserter(command));
  if (options.searchesSourceFolder) {
    const fs::path beside = fs::path(input.source.name).parent_path();
    command.push_back(forClang("-iquote" + (beside.empty() ? "." : beside.native())));
  }
  command.insert(command.end(), options.forNvcc.begin(), options.forNvcc.end());
  command.insert(command.end(), {"-ptx", "-o", "-", source});
  const int64_t helperStart = device::hostTime();
  device::HelperOutput made = TRY(device::runHelper(command, ""));
  device::tellOfCompile({input.source.name, "the source", "PTX", helperStart});
  if (made.output.empty()) {
    // What nvcc itself refuses first is an option.
    if (made.log.starts_with("nvcc: ")) return fail(NVRTC_ERROR_INVALID_OPTION, "{}", made.log);
    return fail(NVRTC_ERROR_COMPILATION, "{}",
                withMissingHeaderInNvrtcsWords(made.log.substr(0, made.log.rfind("nvcc: "))));
  }

  Output output{std::move(made.output), std::move(made.log), {}};
  for (size_t index = 0; index < input.nameExpressions.size(); ++index)
    output.loweredNames[input.nameExpressions[index]] =
        TRY(takeLoweredName(output.ptx, index, input.nameExpressions[index]));
  const auto time = std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::steady_clock::now() - start);
  if (!options.timeFile.empty()) TRY(recordTime(options.timeFile, input.source.name, time, output.log));
  return output;
}

}  // namespace vernier::nvrtc
