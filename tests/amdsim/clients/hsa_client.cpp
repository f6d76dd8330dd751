// hsa_client CODE-OBJECT RULE right|wrong
//
// Keeps one of the hardware's rules, or breaks it on purpose, and prints a word in hexadecimal. If all is well it is 7.

#include <cstdio>
#include <map>

#include "tests/amdsim/clients/hsa_session.h"

namespace {

using namespace vernier::amdsim;
using Pool = HsaSession::Pool;
using Scenario = unsigned (*)(HsaSession&, bool right);

unsigned resultOf(HsaSession& gpu, const char* kernel, const unsigned* from, unsigned value) {
  unsigned* result = gpu.allocate(Pool::System);
  gpu.run(kernel, {result, from, value});
  return *result;
}

unsigned pinMemory(HsaSession& gpu, bool right) {
  static unsigned ordinary = 7;
  unsigned* pinned = gpu.lock(&ordinary);
  return resultOf(gpu, "copy", right ? pinned : &ordinary, 0);
}

unsigned allowAccess(HsaSession& gpu, bool right) {
  unsigned* source = gpu.allocate(Pool::System, right);
  *source = 7;
  return resultOf(gpu, "copy", source, 0);
}

unsigned stayInside(HsaSession& gpu, bool right) {
  unsigned* last = gpu.allocate(Pool::Vram) + (right ? 1023 : 1024);
  gpu.run("store", {last, nullptr, 7});
  return resultOf(gpu, "copy", last, 0);
}

unsigned keepMemory(HsaSession& gpu, bool right) {
  unsigned* result = gpu.allocate(Pool::System);
  unsigned* source = gpu.allocate(Pool::System);
  *source = 7;
  hsa_queue_t* queue = gpu.createQueue();
  const hsa_signal_t done = gpu.dispatch(queue, "copy", {result, source});
  if (!right) check(hsa_amd_memory_pool_free(source));
  HsaSession::submit(queue);
  HsaSession::finish(done);
  return *result;
}

unsigned initialiseVram(HsaSession& gpu, bool right) {
  unsigned* vram = gpu.allocate(Pool::Vram);
  if (right) check(hsa_amd_memory_fill(vram, 7, 1));
  return resultOf(gpu, "copy", vram, 0);
}

unsigned copyOutOfVram(HsaSession& gpu, bool right) {
  unsigned* vram = gpu.allocate(Pool::Vram);
  gpu.run("store", {vram, nullptr, 7});
  unsigned word = 0;
  if (right) check(hsa_memory_copy(&word, vram, sizeof word));
  return right ? word : *vram;
}

unsigned setBarrierBit(HsaSession& gpu, bool right) {
  unsigned* words = gpu.allocate(Pool::System);
  hsa_queue_t* queue = gpu.createQueue();
  const hsa_signal_t first = gpu.dispatch(queue, "store", {words, nullptr, 7});
  const hsa_signal_t second = gpu.dispatch(queue, "copy", {words + 1, words}, {.barrier = right});
  HsaSession::submit(queue);
  for (const hsa_signal_t each : {first, second}) HsaSession::finish(each);
  return words[1];
}

unsigned orderQueues(HsaSession& gpu, bool right) {
  unsigned* words = gpu.allocate(Pool::System);
  hsa_queue_t* producer = gpu.createQueue();
  hsa_queue_t* consumer = gpu.createQueue();
  // Both start at the same moment, once a third queue has run.
  hsa_queue_t* starter = gpu.createQueue();
  const hsa_signal_t start = gpu.dispatch(starter, "store", {words + 2});
  for (hsa_queue_t* queue : {producer, consumer}) HsaSession::waitFor(queue, start);
  const hsa_signal_t first = gpu.dispatch(producer, "store", {words, nullptr, 7});
  if (right) HsaSession::waitFor(consumer, first);
  const hsa_signal_t second = gpu.dispatch(consumer, "copy", {words + 1, words});
  for (hsa_queue_t* queue : {producer, consumer, starter}) HsaSession::submit(queue);
  for (const hsa_signal_t each : {first, second}) HsaSession::finish(each);
  return words[1];
}

unsigned releaseToSystem(HsaSession& gpu, bool right) {
  unsigned* result = gpu.allocate(Pool::System);
  gpu.run("store", {result, nullptr, 7}, {.release = right ? HSA_FENCE_SCOPE_SYSTEM : HSA_FENCE_SCOPE_AGENT});
  return *result;
}

unsigned acquireFromSystem(HsaSession& gpu, bool right) {
  unsigned* words = gpu.allocate(Pool::System);
  gpu.run("copy", {words + 1, words});
  words[0] = 7;
  gpu.run("copy", {words + 1, words}, {.acquire = right ? HSA_FENCE_SCOPE_SYSTEM : HSA_FENCE_SCOPE_AGENT});
  return words[1];
}

unsigned acquireFromAgent(HsaSession& gpu, bool right) {
  unsigned* words = gpu.allocate(Pool::Vram);
  unsigned* result = gpu.allocate(Pool::System);
  gpu.run("store", {words, nullptr, 0});
  gpu.run("copy", {result, words});
  gpu.run("store", {words, nullptr, 7}, {.acquire = HSA_FENCE_SCOPE_NONE, .release = HSA_FENCE_SCOPE_AGENT});
  gpu.run("copy", {result, words}, {.acquire = right ? HSA_FENCE_SCOPE_AGENT : HSA_FENCE_SCOPE_NONE});
  return *result;
}

unsigned releaseToAgent(HsaSession& gpu, bool right) {
  unsigned* result = gpu.allocate(Pool::Coherent);
  gpu.run("store", {result, nullptr, 7}, {.release = right ? HSA_FENCE_SCOPE_AGENT : HSA_FENCE_SCOPE_NONE});
  return *result;
}

unsigned useBusAtomics(HsaSession& gpu, bool right) {
  unsigned* word = gpu.allocate(Pool::Coherent);
  gpu.run("updateAtomically", {word, nullptr, right ? 0U : 1U});
  return *word;
}

unsigned readSoonAfterBarrier(HsaSession& gpu, bool right) {
  unsigned* word = gpu.allocate(Pool::Coherent);
  gpu.run("raceAfterBarrier", {word, nullptr, right ? 1U : 60U, 256});
  return *word;
}

const std::map<std::string, Scenario> kScenarios{
    {"pin-memory", pinMemory},
    {"allow-access", allowAccess},
    {"stay-inside", stayInside},
    {"keep-memory", keepMemory},
    {"initialise-vram", initialiseVram},
    {"initialise-lds", [](HsaSession& gpu, bool right) { return resultOf(gpu, "readLds", nullptr, right ? 1 : 0); }},
    {"initialise-scratch",
     [](HsaSession& gpu, bool right) { return resultOf(gpu, "readScratch", nullptr, right ? 1 : 0); }},
    {"initialise-registers",
     [](HsaSession& gpu, bool right) { return resultOf(gpu, "readRegister", nullptr, right ? 1 : 0); }},
    {"stay-inside-lds", [](HsaSession& gpu, bool right) { return resultOf(gpu, "writeLds", nullptr, right ? 3 : 4); }},
    {"stay-inside-scratch",
     [](HsaSession& gpu, bool right) { return resultOf(gpu, "writeScratch", nullptr, right ? 3 : 9); }},
    {"copy-out-of-vram", copyOutOfVram},
    {"set-barrier-bit", setBarrierBit},
    {"order-queues", orderQueues},
    {"release-to-system", releaseToSystem},
    {"acquire-from-system", acquireFromSystem},
    {"release-to-agent", releaseToAgent},
    {"acquire-from-agent", acquireFromAgent},
    {"read-soon-after-barrier", readSoonAfterBarrier},
    {"use-bus-atomics", useBusAtomics},
    {"use-known-instructions",
     [](HsaSession& gpu, bool right) { return resultOf(gpu, "useInstruction", nullptr, right ? 0 : 1); }},
    {"loop-once", [](HsaSession& gpu, bool right) { return resultOf(gpu, "loop", nullptr, right ? 1 : 1001); }},
};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  HsaSession gpu(argv[1]);
  std::printf("%x\n", kScenarios.at(argv[2])(gpu, argv[3] == std::string("right")));
}
