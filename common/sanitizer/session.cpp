#include "common/sanitizer/session.h"

#include <fcntl.h>

#include <cstdlib>

#include "common/log.h"
#include "common/system/files.h"

namespace vernier::sanitizer {
namespace {

/// Both files are lists of texts, each with a NUL after it.
using Fields = std::vector<std::string>;

constexpr size_t kFindingFields = 5;
constexpr size_t kFixedOptionFields = 6;

std::string pack(const Fields& fields) {
  std::string bytes;
  for (const std::string& field : fields) bytes.append(field, 0, field.find('\0')).push_back('\0');
  return bytes;
}

Fields unpack(std::string_view bytes) {
  Fields fields;
  for (size_t end = 0; (end = bytes.find('\0')) != std::string_view::npos; bytes.remove_prefix(end + 1))
    fields.emplace_back(bytes.substr(0, end));
  return fields;
}

uint64_t numberIn(const std::string& field) { return std::strtoull(field.c_str(), nullptr, 10); }

std::string optionsFileIn(const std::string& folder) { return folder + "/options"; }

Result<Options> readOptions(const std::string& folder) {
  const Fields fields = unpack(TRY(readFile(optionsFileIn(folder))));
  if (fields.size() < kFixedOptionFields || numberIn(fields[0]) >= abi::kCheckToolNames.size() ||
      numberIn(fields[5]) > fields.size() - kFixedOptionFields)
    return failure("'{}' is damaged", optionsFileIn(folder));
  const auto included = fields.begin() + kFixedOptionFields;
  const auto excluded = included + static_cast<ptrdiff_t>(numberIn(fields[5]));
  return Options{static_cast<abi::CheckTool>(numberIn(fields[0])),
                 numberIn(fields[1]) != 0,
                 numberIn(fields[2]) != 0,
                 numberIn(fields[3]),
                 numberIn(fields[4]),
                 {included, excluded},
                 {excluded, fields.end()}};
}

const Session* findSession() {
  const char* folder = std::getenv(kFolderVariable);
  if (folder == nullptr || *folder == '\0') return nullptr;
  Result<Options> options = readOptions(folder);
  if (options.ok()) return new Session{folder, options.take()};
  warn("nothing is checked, since only compute-sanitizer can set {}: {}", kFolderVariable, options.error().message);
  return nullptr;
}

}  // namespace

const Session* currentSession() {
  static const Session* const session = findSession();
  return session;
}

std::string findingsFileOf(const Session& session) { return session.folder + "/findings"; }

Status createSession(const Session& session) {
  const Options& options = session.options;
  Fields fields;
  for (const uint64_t number : std::initializer_list<uint64_t>{
           static_cast<uint64_t>(options.tool), options.checksLeaks ? 1U : 0U, options.reportsApiErrors ? 1U : 0U,
           options.skippedLaunches, options.checkedLaunches, options.includedKernels.size()})
    fields.push_back(std::to_string(number));
  TRY(writeFile(findingsFileOf(session), ""));
  return writeFile(optionsFileIn(session.folder),
                   pack(fields) + pack(options.includedKernels) + pack(options.excludedKernels));
}

Status sendFinding(const Session& session, const Finding& finding) {
  // Opened each time, since programs close descriptors that they do not know.
  const OwnedFd file(open(findingsFileOf(session).c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  if (!file.valid()) return failure("cannot open '{}': {}", findingsFileOf(session), lastSystemError());
  return writeAll(file, pack({finding.key, std::to_string(finding.count), finding.place, finding.text,
                              std::to_string(finding.leakedBytes)}));
}

std::vector<Finding> takeFindings(std::string& bytes) {
  const Fields fields = unpack(bytes);
  std::vector<Finding> findings;
  size_t taken = 0;
  for (size_t first = 0; first + kFindingFields <= fields.size(); first += kFindingFields) {
    findings.push_back({fields[first], numberIn(fields[first + 1]), fields[first + 2], fields[first + 3],
                        numberIn(fields[first + 4])});
    for (size_t field = 0; field < kFindingFields; ++field) taken += fields[first + field].size() + 1;
  }
  bytes.erase(0, taken);
  return findings;
}

}  // namespace vernier::sanitizer
