#include "runtime/core/modules/launch_room.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "common/arithmetic.h"
#include "runtime/core/contexts/limit_values.h"
#include "runtime/core/handles/memory_hook.h"
#include "runtime/core/memory/copies.h"
#include "runtime/core/modules/grid.h"
#include "runtime/core/modules/occupancy.h"

namespace vernier::core {
namespace {

/// NVIDIA's GPUs free a launch's slot while its parent still runs, so a grid of many blocks may well make more launches
/// than the limit. Here they all wait for the grid to end.
constexpr size_t kSpareRequests = 65536;
constexpr size_t kUsualParameterBytes = 192;
constexpr size_t kSpareParameterBytes = size_t{8} << 20;

constexpr size_t kHeaderBytes = roundUp(sizeof(abi::LaunchRoom), abi::kParameterBufferAlignment);

size_t mostRequests(size_t limit) { return limit + kSpareRequests; }
size_t mostParameterBytes(size_t limit) { return mostRequests(limit) * kUsualParameterBytes + kSpareParameterBytes; }

abi::ChildKernel describeChild(const cudaDeviceProp& device, const LoadedKernel& kernel) {
  abi::ChildKernel child{};
  child.occupancy = occupancyOf(device, kernel);
  child.parameterBytes = kernel.info.parameterBytes();
  std::ranges::copy(kernel.info.requiredBlock, child.requiredBlock);
  child.refusal = kernel.references.empty() ? cudaSuccess : cudaErrorLaunchFileScopedTex;
  std::ranges::copy(std::bit_cast<std::array<char, sizeof child.attributes>>(attributesOf(kernel)), child.attributes);
  return child;
}

}  // namespace

size_t LaunchRoom::bytesFor(size_t limit) {
  return kHeaderBytes + mostParameterBytes(limit) + mostRequests(limit) * sizeof(abi::ChildRequest);
}

Result<std::unique_ptr<LaunchRoom>> LaunchRoom::create(Context& context, Allocations& allocations, size_t childCount) {
  const size_t limit = context.mostPendingLaunches;
  const size_t bytes = bytesFor(limit) + childCount * sizeof(abi::ChildKernel);
  std::unique_ptr<device::Memory> memory = TRY(allocations.obtain(context, bytes, device::MemoryKind::Device));
  tellOfMemory(MemoryEvent::InternalAdded, {memory->address(), bytes});
  return std::unique_ptr<LaunchRoom>(new LaunchRoom(context, limit, std::move(memory)));
}

LaunchRoom::LaunchRoom(Context& context, size_t limit, std::unique_ptr<device::Memory> memory)
    : context_(context),
      limit_(limit),
      memory_(std::move(memory)),
      stream_(std::make_shared<Stream>(context, cudaStreamNonBlocking, Stream::Role::Internal)) {
  header_.parameters = memory_->address() + kHeaderBytes;
  header_.mostParameterBytes = mostParameterBytes(limit);
  header_.requests = reinterpret_cast<abi::ChildRequest*>(header_.parameters + header_.mostParameterBytes);
  header_.mostRequests = mostRequests(limit);
  header_.children = reinterpret_cast<abi::ChildKernel*>(memory_->address() + bytesFor(limit));
  std::ranges::copy(context.device().properties().maxGridSize, header_.largestGrid);
  std::ranges::copy(context.device().properties().maxThreadsDim, header_.largestBlock);
  header_.deviceCount = context.primary().deviceCount;
}

Status LaunchRoom::upload(const void* to, const void* from, size_t bytes) {
  return copy(*stream_, Operand::onDevice(context_, static_cast<char*>(const_cast<void*>(to)), bytes),
              Operand::onHost(const_cast<void*>(from), bytes), {bytes}, Blocking::Never);
}

Status LaunchRoom::download(void* to, const void* from, size_t bytes) {
  return copy(*stream_, Operand::onHost(to, bytes),
              Operand::onDevice(context_, static_cast<char*>(const_cast<void*>(from)), bytes), {bytes},
              Blocking::Never);
}

Status LaunchRoom::describe(std::span<const std::shared_ptr<const LoadedKernel>> children) {
  header_.cacheConfig = context_.cacheConfig;
  for (size_t limit = 0; limit < std::size(header_.limits); ++limit)
    header_.limits[limit] = TRY(valueOfLimit(context_, static_cast<cudaLimit>(limit)));
  header_.childCount = children.size();

  std::vector<abi::ChildKernel> table;
  table.reserve(children.size());
  for (const auto& child : children) table.push_back(describeChild(context_.device().properties(), *child));
  if (std::ranges::equal(std::as_bytes(std::span(table)), std::as_bytes(std::span(children_)))) return {};
  children_ = std::move(table);
  return upload(header_.children, children_.data(), std::span(children_).size_bytes());
}

Result<Requests> LaunchRoom::run(const LoadedKernel& kernel, const LaunchConfiguration& configuration,
                                 std::span<const char> parameters, size_t ancestors) {
  header_.allowance = limit_ - std::min(limit_, ancestors);
  TRY(upload(memory_->address(), &header_, sizeof header_));
  std::vector withRoom(parameters.begin(), parameters.end());
  appendWord(withRoom, std::bit_cast<uint64_t>(memory_->address()));
  TRY(submitGrid(*stream_, kernel, configuration, withRoom));
  return readRequests();
}

Result<Requests> LaunchRoom::readRequests() {
  abi::LaunchRoom::Counters counters{};
  TRY(download(&counters, memory_->address(), sizeof counters));
  TRY(stream_->drain());
  Requests requests;
  if (counters.requests == 0 || context_.device().fault()) return requests;

  requests.list.resize(std::min(counters.requests, header_.mostRequests));
  requests.parameters.resize(std::min(counters.parameterBytes, header_.mostParameterBytes));
  Status status = download(requests.list.data(), header_.requests, std::span(requests.list).size_bytes());
  if (status.ok()) status = download(requests.parameters.data(), header_.parameters, requests.parameters.size());
  TRY(stream_->drain());
  if (!status.ok()) return status.error();
  if (context_.device().fault()) return Requests();
  std::vector<abi::ChildRequest> tail;
  std::ranges::copy_if(requests.list, std::back_inserter(tail), &abi::ChildRequest::isTail);
  std::erase_if(requests.list, std::mem_fn(&abi::ChildRequest::isTail));
  requests.list.insert(requests.list.end(), tail.begin(), tail.end());
  return requests;
}

}  // namespace vernier::core
