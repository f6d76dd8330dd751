#include "runtime/observers/timeline/summary.h"

#include <algorithm>
#include <ranges>

namespace vernier::observers {
namespace {

constexpr size_t kMostRows = 15;
constexpr size_t kMostAdvice = 5;
constexpr size_t kMostNameBytes = 160;
constexpr std::string_view kPageable = "pageable";

/// Launches are worth joining if there are so many, and they are so short on average.
constexpr uint64_t kManyLaunches = 1000;
constexpr int64_t kShortKernelNanoseconds = 10'000;

std::string timeText(int64_t nanoseconds) {
  const auto time = static_cast<double>(nanoseconds);
  if (time >= 1e9) return formatted("{:.2f} s", time / 1e9);
  return time >= 1e6 ? formatted("{:.2f} ms", time / 1e6) : formatted("{:.2f} us", time / 1e3);
}

std::string bytesText(uint64_t bytes) {
  const auto size = static_cast<double>(bytes);
  if (size >= 0x1p30) return formatted("{:.1f} GiB", size / 0x1p30);
  if (size >= 0x1p20) return formatted("{:.1f} MiB", size / 0x1p20);
  return size >= 0x1p10 ? formatted("{:.1f} KiB", size / 0x1p10) : formatted("{} B", bytes);
}

/// Templates can take pages.
std::string shortened(std::string name) {
  constexpr std::string_view kNoise = "(anonymous namespace)::";
  for (size_t at = name.find(kNoise); at != std::string::npos; at = name.find(kNoise, at))
    name.erase(at, kNoise.size());
  return name.size() <= kMostNameBytes ? name : name.substr(0, kMostNameBytes) + "...";
}

/// A program chooses the names of its files, which must not steer the terminal.
std::string printable(std::string text) {
  std::ranges::replace_if(text, [](unsigned char each) { return each < ' ' || each == '\x7f'; }, '?');
  return text;
}

Summary::Total sumOf(const auto& totals) {
  Summary::Total sum;
  for (const auto& [key, total] : totals) {
    sum.count += total.count;
    sum.nanoseconds += total.nanoseconds;
  }
  return sum;
}

double percentOf(int64_t part, int64_t whole) {
  return 100 * static_cast<double>(part) / static_cast<double>(std::max<int64_t>(whole, 1));
}

}  // namespace

void Summary::Total::add(int64_t time, uint64_t moved) {
  ++count;
  nanoseconds += time;
  bytes += moved;
}

Summary::Total& Summary::totalOf(Totals& totals, std::string_view name, std::string_view way, std::string_view reason) {
  const auto found = totals.find(std::tuple(name, way, reason));
  return found != totals.end() ? found->second : totals[Key(name, way, reason)];
}

void Summary::addKernel(std::string_view name, const device::KernelPath& path, int64_t nanoseconds) {
  totalOf(kernels_, name, path.name, path.reason).add(nanoseconds);
}

void Summary::addCopy(std::string_view name, bool isStaged, uint64_t bytes, int64_t nanoseconds) {
  totalOf(copies_, name, isStaged ? kPageable : "", "").add(nanoseconds, bytes);
}

void Summary::addExchange(const core::Exchange& exchange, int64_t nanoseconds) {
  const interop::SharedObject& object = exchange.object;
  const bool isBuffer = object.kind() == interop::SharedObject::Kind::Buffer;
  const std::string route = formatted("{} route", kInteropRouteNames[static_cast<size_t>(object.route)]);
  Total& total = totalOf(shared_, isBuffer ? "buffer" : "texture or image", route, object.reason);
  total.add(nanoseconds, exchange.copiedBytes);
  if (exchange.kind != core::Exchange::Kind::Map) --total.count;
}

std::string Summary::table(std::string_view title, const Totals& totals) {
  if (totals.empty()) return "";
  std::vector<const Totals::value_type*> rows;
  for (const auto& row : totals) rows.push_back(&row);
  std::ranges::sort(rows, std::greater(), [](const auto* row) { return row->second.nanoseconds; });
  const int64_t whole = sumOf(totals).nanoseconds;
  const bool hasBytes = std::ranges::any_of(totals, [](const auto& row) { return row.second.bytes != 0; });
  constexpr const char* kRow = "{:>12} {:>6} {:>9} {:>11} {:>11}  {}\n";
  std::string text = "\n" + formatted(kRow, "time", "share", "count", "mean", hasBytes ? "bytes" : "", title);
  for (const auto* row : std::span(rows).first(std::min(rows.size(), kMostRows))) {
    const auto& [name, way, reason] = row->first;
    const auto& [count, nanoseconds, bytes] = row->second;
    text += formatted(kRow, timeText(nanoseconds), formatted("{:.1f}%", percentOf(nanoseconds, whole)), count,
                      timeText(nanoseconds / std::max<int64_t>(static_cast<int64_t>(count), 1)),
                      hasBytes ? bytesText(bytes) : "",
                      printable(shortened(name)) + (way.empty() ? "" : formatted(" [{}]", way)));
  }
  if (rows.size() > kMostRows)
    text += formatted(kRow, "", "", "", "", "", formatted("and {} more", rows.size() - kMostRows));
  return text;
}

std::vector<Summary::Advice> Summary::advice() const {
  std::vector<Advice> all;
  for (const auto& [key, total] : kernels_) {
    const auto& [name, path, reason] = key;
    if (reason.empty()) continue;
    all.push_back(
        {total.nanoseconds,
         formatted("{} takes the general path, because {}. Without that cause it may be several times faster.",
                   shortened(name), reason)});
  }
  for (const auto& [key, total] : shared_) {
    const auto& [kind, route, reason] = key;
    if (total.bytes == 0 || total.count == 0) continue;
    all.push_back({total.nanoseconds,
                   formatted("A {} is copied whenever it is mapped, {} for each of {} maps, on the {}: {}. Map it no "
                             "more than once a frame, and as read-only if kernels do not write it.",
                             kind, bytesText(total.bytes / total.count), total.count, route, reason)});
  }
  for (const auto& [key, total] : copies_) {
    if (std::get<1>(key) != kPageable) continue;
    all.push_back({total.nanoseconds,
                   formatted("A {} of pageable memory passes through a second buffer, for {} in all. Get that memory "
                             "from cudaMallocHost.",
                             std::get<0>(key), bytesText(total.bytes))});
  }
  if (const auto [count, nanoseconds, bytes] = sumOf(kernels_);
      count >= kManyLaunches && nanoseconds / static_cast<int64_t>(count) < kShortKernelNanoseconds) {
    all.push_back({nanoseconds, formatted("{} kernels ran for {} on average, which is near the cost of a launch. Give "
                                          "each more work, or join them.",
                                          count, timeText(nanoseconds / static_cast<int64_t>(count)))});
  }
  if (compiles_.count != 0) {
    all.push_back({compiles_.nanoseconds,
                   "The program waited for the compiler. Build it with -arch for this device, or keep the cache of "
                   "kernels and what NVRTC makes between runs."});
  }
  std::ranges::sort(all, std::greater(), &Advice::nanoseconds);
  all.resize(std::min(all.size(), kMostAdvice));
  return all;
}

std::string Summary::text() const {
  std::string text = table("kernel", kernels_) + table("copy", copies_) + table("map and unmap", shared_);
  const std::vector<Advice> all = advice();
  if (text.empty() && all.empty()) return "";
  text += all.empty() ? "\nNothing took a slow path.\n" : "\nWhat to do, the worst first:\n";
  for (const Advice& each : all) text += formatted("{:>12}  {}\n", timeText(each.nanoseconds), printable(each.text));
  return text;
}

}  // namespace vernier::observers
