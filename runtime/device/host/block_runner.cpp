#include "runtime/device/host/block_runner.h"

#include <chrono>

#include "common/arithmetic.h"
#include "common/assert.h"
#include "runtime/device/faults.h"
#include "runtime/device/host/variants.h"
#include "runtime/device/host/wild_pointers.h"

namespace vernier::device::host {
namespace {

using abi::BlockContext;
using abi::GangLayout;

/// A gang's round can be much quicker than a look at the clock.
constexpr uint32_t kGangRoundsPerQuestion = 32;

/// Between two calls of a kernel's code, its launch can be seen to have failed.
constexpr uint32_t kMostJoinedThreads = 1 << 16;

constexpr uint32_t kMostJoinedFrameBytes = 4 << 20;
/// Their frames stay in the first cache.
constexpr uint32_t kMostGangsInARow = 256;

uint64_t gangCount(const abi::HostVariant& variant, const Dimensions& block) {
  const uint64_t rows = uint64_t{block[1]} * block[2];
  if (variant.layout == GangLayout::Linear) return divideRoundingUp(block[0] * rows, variant.lanes);
  return divideRoundingUp(block[0], variant.lanes) * rows;
}

}  // namespace

BlockRunner::BlockRunner(Reports& reports) : reports_(reports) {
  context_.runner = this;
  context_.services = services();
  context_.step = [](const BlockContext* context) { of(context).fibers_.step(); };
  context_.pause = [](const BlockContext* context) { of(context).fibers_.pause(); };
  context_.wait = [](const BlockContext* context, uint32_t patience, uint32_t entered) {
    of(context).fibers_.wait(static_cast<abi::Patience>(patience), entered);
  };
  context_.park = [](const BlockContext* context, void*, uint32_t lanes) { of(context).gangs_.park(lanes); };
  context_.keepWaiting = [](const BlockContext* context) { return of(context).gangKeepsWaiting() ? 1U : 0U; };
}

abi::HostServices BlockRunner::services() {
  return {
      .print =
          [](const BlockContext* context, const char* format, const char* arguments) {
            return of(context).reports_.print(abi::PrintStream::Output, format, arguments);
          },
      .assertionFailed =
          [](const BlockContext* context, const char* expression, const char* file, uint32_t line, const char* function,
             uint32_t x, uint32_t y, uint32_t z) {
            const auto& block = context->blockIndex;
            const abi::AssertionArguments arguments{file,      line,      function, {block[0], block[1], block[2]},
                                                    {x, y, z}, expression};
            of(context).reports_.print(abi::PrintStream::Error, abi::kAssertionFormat,
                                       reinterpret_cast<const char*>(&arguments));
          },
      .fault = [](const BlockContext* context,
                  uint32_t code) { of(context).fault(static_cast<abi::Fault>(code), code >> abi::kFaultSiteShift); },
      .exitThread = [](const BlockContext* context) { of(context).exitThread(); },
      .barrier = [](const BlockContext* context) { of(context).fibers_.barrier(); },
      .shuffle = [](const BlockContext* context, uint32_t mask, uint32_t value,
                    uint32_t sourceLane) { return of(context).fibers_.shuffle(mask, value, sourceLane); },
      .ballot = [](const BlockContext* context, uint32_t mask,
                   uint32_t vote) { return of(context).fibers_.ballot(mask, vote); },
      .activeMask =
          [](const BlockContext* context, uint32_t site) {
            of(context).assumePlace(uint64_t{site} + 1);
            return of(context).fibers_.activeMask();
          },
      .yield =
          [](const BlockContext* context) {
            of(context).assumePlace(UINT64_MAX);
            of(context).fibers_.wait(abi::Patience::Watch, 0);
          },
  };
}

void BlockRunner::assumePlace(uint64_t place) {
  if (context_.place == 0) context_.place = place;
}

Verdict BlockRunner::askWhileWaiting(Waiting waiting) {
  const Verdict verdict = (*whileWaiting_)(waiting);
  // The thread that is waited for may have been the one to fault.
  return reports_.faulted() ? Verdict::GiveUp : verdict;
}

bool BlockRunner::gangKeepsWaiting() {
  if (++gangRounds_ % kGangRoundsPerQuestion == 0) askWhileWaiting({.inLoop = true, .stalled = true});
  return !reports_.faulted();
}

void BlockRunner::fault(abi::Fault kind, uint32_t site) {
  if (reports_.faulted()) return;
  if (kind == abi::Fault::Deadlock && checks_) checks_->onDeadlock();
  const HostKernel& kernel = launch_->kernel;
  reports_.setFault(describeFault(kind, kernel.name, runningBlock(), findSite(*kernel.sites, site)));
}

Status BlockRunner::prepare(const PreparedLaunch& launch) {
  launch_ = &launch;
  checks_ = nullptr;
  const abi::HostKernel& code = *launch.kernel.code;
  const Dimensions block = asSeenBy(launch.variant, launch.launch.block);
  // Never less than a GPU's block has, so that a kernel which overruns what it asked for does no harm.
  const size_t sharedBytes =
      code.dynamicSharedOffset + std::max(launch.launch.dynamicSharedBytes, abi::kMaxStaticSharedBytes);
  TRY(shared_.reserve(sharedBytes + size_t{2} * abi::kSharedPaddingBytes));
  context_.shared = shared_.data() + abi::kSharedPaddingBytes;
  context_.dynamicSharedOffset = code.dynamicSharedOffset;
  context_.dynamicSharedBytes = launch.launch.dynamicSharedBytes;
  context_.nanoseconds = [](const BlockContext*) -> uint64_t {
    return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
  };
  context_.isCooperative = launch.launch.isCooperative ? 1 : 0;
  context_.gridId = launch.launch.gridId;
  context_.inLockstep = launch.inLockstep ? 1 : 0;
  context_.blockSize = block;
  context_.gridSize = asSeenBy(launch.variant, launch.launch.grid);
  context_.gangStart = 0;
  if (launch.variant != nullptr) return prepareGangs();
  return fibers_.prepare(code, block[0] * block[1] * block[2], launch.launch.stackBytes, launch.kernel.knownLoops);
}

void BlockRunner::prepareChecks() {
  const auto abandon = [this] {
    reports_.setFault(fail(cudaErrorIllegalAddress, "{} made an invalid access", nameRunningBlock()));
    abandonCaughtBody();
  };
  const std::span parameters(static_cast<const char*>(launch_->parameters), launch_->launch.parameters.size());
  checks_ = launch_->launch.checks->checksFor({context_, parameters, abandon});
  context_.checks = checks_.get();
}

Status BlockRunner::prepareGangs() {
  const abi::HostVariant& variant = *launch_->variant;
  Dimensions joined = context_.blockSize;
  joined[0] *= std::min(mostJoinedBlocks(), context_.gridSize[0]);
  const size_t gangs = gangCount(variant, joined);
  const size_t frameBytes = variant.frameBytes * gangs;
  const size_t stackBytes =
      usesGangStack() ? gangStack_.plan(*launch_->kernel.code, variant.lanes, launch_->launch.stackBytes) : 0;
  TRY(frames_.reserve(frameBytes + stackBytes));
  if (usesGangStack()) gangStack_.place(frames_.data() + frameBytes, context_);
  if (launch_->isGeneral) gangs_.prepare(variant, gangs, frames_.data(), launch_->kernel.knownLoopsOfGangs);
  context_.stacks = frames_.data();
  context_.stacksBytes = frameBytes + stackBytes;
  return {};
}

bool BlockRunner::usesGangStack() const { return launch_->variant != nullptr && launch_->kernel.code->gangsMakeCalls; }

void BlockRunner::exitThread() { return usesGangStack() ? gangStack_.leave() : fibers_.exitThread(); }

void BlockRunner::run(uint64_t first, uint64_t count, const WhileWaiting& whileWaiting) {
  ASSERT(launch_ != nullptr);
  whileWaiting_ = &whileWaiting;
  if (launch_->launch.checks != nullptr && !checks_) prepareChecks();
  const auto blocks = [&] { runBlocks(first, count); };
  const auto body = [&] { usesGangStack() ? gangStack_.run(std::ref(blocks)) : blocks(); };
  if (const std::optional<const void*> address = catchWildPointer(std::ref(body))) {
    reports_.setFault(fail(cudaErrorIllegalAddress, "{} accessed {}, which is not memory that it can use",
                           nameRunningBlock(),
                           *address == nullptr ? "a null or malformed address" : formatted("{}", *address)));
  }
}

Dimensions BlockRunner::runningBlock() const {
  Dimensions index = context_.blockIndex;
  index[0] += context_.gangStart / context_.blockSize[0];
  return asSeenBy(launch_->variant, index);
}

std::string BlockRunner::nameRunningBlock() const {
  const uint32_t width = context_.blockSize[0];
  const std::string name = nameBlock(launch_->kernel.name, runningBlock());
  const bool gangHasSeveral = mostJoinedBlocks() > 1 && context_.gangStart / width + 1 < context_.rowThreads / width &&
                              context_.gangStart % width + launch_->variant->lanes > width;
  return gangHasSeveral ? name + ", or one just after it," : name;
}

uint32_t BlockRunner::mostJoinedBlocks() const {
  const abi::HostVariant* variant = launch_->variant;
  // The program's own sum of the indices may wrap around, at the edge of a block.
  const bool mayWrap = uint64_t{context_.gridSize[0]} * context_.blockSize[0] > INT32_MAX;
  const bool joins = variant != nullptr && variant->joined != abi::JoinedAxis::None && !mayWrap;
  if (!joins) return 1;
  const uint32_t width = launch_->kernel.code->joinedWidth;
  const Dimensions& block = context_.blockSize;
  if (width != 0 && width != block[0]) return 1;
  if (variant->frameBytes == 0) return kMostJoinedThreads / block[0];
  // Gangs that take turns each have a frame and a state.
  const uint32_t gangs = std::min(abi::kMaxBlockThreads, kMostJoinedFrameBytes / variant->frameBytes);
  return std::max(1U, std::min(gangs / (block[1] * block[2]), kMostGangsInARow) * variant->lanes / block[0]);
}

Outcome BlockRunner::runBlock(const WhileWaiting& whileWaiting) {
  if (launch_->variant == nullptr) return fibers_.run(context_, launch_->parameters, whileWaiting);
  if (launch_->isGeneral) return gangs_.run(context_, launch_->parameters, whileWaiting);
  launch_->variant->entry(&context_, launch_->parameters, frames_.data());
  return Outcome::Ended;
}

void BlockRunner::runBlocks(uint64_t first, uint64_t count) {
  const Dimensions& grid = context_.gridSize;
  Dimensions& index = context_.blockIndex;
  index = {static_cast<uint32_t>(first % grid[0]), static_cast<uint32_t>(first / grid[0] % grid[1]),
           static_cast<uint32_t>(first / grid[0] / grid[1])};
  const WhileWaiting ask = [this](Waiting waiting) { return askWhileWaiting(waiting); };
  const uint64_t mostJoined = mostJoinedBlocks();
  while (count > 0 && !reports_.faulted()) {
    const auto joined = static_cast<uint32_t>(std::min({count, mostJoined, uint64_t{grid[0] - index[0]}}));
    context_.rowThreads = joined * context_.blockSize[0];
    if (checks_) checks_->beginBlock();
    if (runBlock(ask) == Outcome::Deadlocked) fault(abi::Fault::Deadlock);
    if (checks_) checks_->endBlock();
    count -= joined;
    index[0] += joined - 1;
    for (size_t dimension = 0; dimension < index.size() && ++index[dimension] == grid[dimension]; ++dimension)
      index[dimension] = 0;
  }
}

}  // namespace vernier::device::host
