// What libnvvm asks of the runtime's helper, and the answer. Each travels as the only image of a container.
#pragma once

#include "common/abi/container.h"
#include "common/records.h"

namespace vernier {

/// Those of NVVM IR, and then of its debug metadata: major and minor.
inline constexpr std::array kNvvmIrVersions{2, 0, 3, 2};

struct NvvmModule {
  std::string name;
  /// Text or bitcode, which it borrows.
  std::string_view bytes;
  /// 1 if only what the other modules need is taken from it.
  uint8_t isLazy = 0;
};

struct NvvmRequest {
  std::vector<std::string> options;
  std::vector<NvvmModule> modules;
};

enum class NvvmOutcome : uint8_t { Compiled, BadOption, OtherVersion, InvalidIr, NotCompiled };

struct NvvmReply {
  NvvmOutcome outcome = NvvmOutcome::NotCompiled;
  std::string output;
  std::string log;
};

template <>
struct Fields<NvvmModule> {
  static void visit(auto& module, auto field) {
    field(1, module.name);
    field(2, module.bytes);
    field(3, module.isLazy);
  }
};

template <>
struct Fields<NvvmRequest> {
  static void visit(auto& request, auto field) {
    field(1, request.options);
    field(2, request.modules);
  }
};

template <>
struct Fields<NvvmReply> {
  static void visit(auto& reply, auto field) {
    field(1, reply.outcome);
    field(2, reply.output);
    field(3, reply.log);
  }
};

std::string writeNvvmRecord(const auto& record) {
  RecordWriter writer;
  writer.putFields(record);
  return std::move(writer.bytes);
}

/// It borrows the record.
inline Container containerOfNvvmRecord(std::string_view record) {
  return {"NVVM IR", {}, {}, {{ImageKind::RelocatableIr, 0, "", record}}};
}

template <typename Record>
Result<Record> readNvvmRecord(const Container& container) {
  std::optional<Record> record;
  if (container.images.size() == 1) record = readRecord<Record>(container.images.front().bytes, true);
  if (!record) return failure("the message between libnvvm and its compiler is damaged");
  return std::move(*record);
}

}  // namespace vernier
