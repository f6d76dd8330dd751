#include "tests/amdsim/gpu/dispatch.h"

#include <algorithm>

#include "common/arithmetic.h"
#include "tests/amdsim/gpu/residency.h"

namespace vernier::amdsim {
namespace {

using State = Wave::State;

/// The waves of a group take turns of this many instructions, so that none gets far ahead of the others.
constexpr uint64_t kWaveTurn = 4;
constexpr uint64_t kWaveSlice = 2000;
constexpr uint64_t kDispatchSlice = 50000;

unsigned itemsIn(const Triple& size) { return size[0] * size[1] * size[2]; }

}  // namespace

Dispatch::Dispatch(Gpu& gpu, const DispatchSetup& setup)
    : gpu_(gpu), setup_(setup), wavesPerGroup_(divideRoundingUp(itemsIn(setup.groupSize()), setup.lanes)) {
  for (unsigned axis = 0; axis < 3; ++axis) {
    groups_[axis] = divideRoundingUp(setup.gridSize()[axis], setup.groupSize()[axis]);
    groupCount_ *= groups_[axis];
  }
  mostResident_ = mostResidentGroups(*gpu.machine.model, setup, wavesPerGroup_);
}

bool Dispatch::admit() {
  if (started_ == groupCount_ || resident_.size() == mostResident_) return false;
  if (spare_.empty()) spare_.emplace_back().firstScratchSlot = resident_.size() * wavesPerGroup_;
  resident_.splice(resident_.end(), spare_, spare_.begin());
  Group& group = resident_.back();
  uint64_t number = started_++;
  for (unsigned axis = 0; axis < 3; number /= groups_[axis++]) {
    const uint32_t size = setup_.groupSize()[axis];
    group.place.groupId[axis] = number % groups_[axis];
    group.place.groupSize[axis] = std::min(size, setup_.gridSize()[axis] - group.place.groupId[axis] * size);
  }
  group.waveCount = divideRoundingUp(itemsIn(group.place.groupSize), setup_.lanes);
  group.isStarted = false;
  group.waves.resize(wavesPerGroup_);
  group.lds.assign(divideRoundingUp(setup_.packet.group_segment_size, sizeof kPoison), kPoison);
  return true;
}

Wave& Dispatch::start(Group& group, unsigned index) {
  Wave& wave = group.waves[index];
  wave.model = gpu_.machine.model;
  wave.memory = &gpu_.memory;
  wave.scalarCache = &gpu_.scalarCache;
  wave.lds = {reinterpret_cast<char*>(group.lds.data()), group.lds.size() * sizeof kPoison};
  group.place.firstItem = index * setup_.lanes;
  group.place.scratchSlot = group.firstScratchSlot + index;
  startWave(wave, setup_, group.place);
  return wave;
}

void Dispatch::start(Group& group) {
  group.isStarted = true;
  Wave& first = start(group, 0);
  uint64_t count = 0;
  while (first.state == State::Running && !first.usedLanes && count < kWaveSlice)
    count += first.run(gpu_.code, kWaveTurn);
  // The full waves of a group differ only in their lanes. If the first ends without using any, so will the rest.
  if (first.state == State::Ended && !first.usedLanes && itemsIn(group.place.groupSize) % setup_.lanes == 0)
    count *= std::exchange(group.waveCount, 1);
  executed_ += count;
  worked_ = true;
  for (unsigned index = 1; index < group.waveCount; ++index) start(group, index);
}

bool Dispatch::run(Group& group) {
  if (!group.isStarted) start(group);
  const std::span waves = std::span(group.waves).first(group.waveCount);
  const auto anyIs = [&](State state) { return std::ranges::find(waves, state, &Wave::state) != waves.end(); };
  const auto wake = [&](State state) {
    for (Wave& wave : waves) wave.state = wave.state == state ? State::Running : wave.state;
  };
  wake(State::Sleeping);
  for (const uint64_t end = executed_ + kWaveSlice * waves.size(); executed_ < end;) {
    if (!anyIs(State::Running)) {
      if (anyIs(State::Sleeping)) {
        ++sleepers_;
        return false;
      }
      worked_ = true;
      if (!anyIs(State::AtBarrier)) return true;
      wake(State::AtBarrier);
    }
    for (Wave& wave : waves) {
      if (wave.state == State::Running) executed_ += wave.run(gpu_.code, kWaveTurn);
    }
  }
  worked_ = true;
  return false;
}

bool Dispatch::step() {
  worked_ = false;
  sleepers_ = 0;
  const uint64_t end = executed_ + kDispatchSlice;
  // Groups take turns. One that is left unfinished goes to the back, and makes room for another.
  for (size_t turns = resident_.size(); executed_ < end && (turns > 0 || admit());) {
    const auto group = turns > 0 ? resident_.begin() : std::prev(resident_.end());
    turns -= turns > 0 ? 1 : 0;
    std::list<Group>& destination = run(*group) ? spare_ : resident_;
    destination.splice(destination.end(), resident_, group);
  }
  // Otherwise groups that spin could use up every slice, and keep out the one that they are waiting for.
  if (!resident_.empty()) admit();
  for (; sleepers_ > 0 && admit(); --sleepers_) worked_ = true;
  return worked_;
}

}  // namespace vernier::amdsim
