// Branches, waits, and the wave's hardware registers.

#include "tests/amdsim/gpu/clock.h"
#include "tests/amdsim/isa/bits.h"
#include "tests/amdsim/isa/operands.h"
#include "tests/amdsim/isa/semantics.h"

namespace vernier::amdsim {
namespace {

bool mentions(const Instruction& instruction, std::string_view text) {
  return instruction.text.find(text) != std::string::npos;
}

Semantics branchIf(bool (*condition)(const Wave&)) {
  return [condition](Wave& wave, const Instruction& instruction) {
    if (condition(wave)) wave.pc += I64{static_cast<I16>(instruction.operands[0].integer)} * 4;
  };
}

Semantics enter(Wave::State state) {
  return [state](Wave& wave, const Instruction&) { wave.state = state; };
}

/// As in `hwreg(HW_REG_MODE, 4, 2)`.
struct RegisterField {
  explicit RegisterField(const std::string& text) {
    const size_t start = text.find('(') + 1;
    const std::vector<std::string> parts = splitList(text.substr(start, text.find(')') - start));
    name = parts.at(0);
    if (parts.size() == 3) {
      first = std::stoi(parts[1]);
      count = std::stoi(parts[2]);
    }
  }

  U32& in(Wave& wave) const {
    if (name == "HW_REG_MODE" || name == "HW_REG_WAVE_MODE") return wave.mode;
    if (name == "HW_REG_FLAT_SCR_LO") return wave.scalars[kFlatScratch];
    if (name == "HW_REG_FLAT_SCR_HI") return wave.scalars[kFlatScratch + 1];
    throw Violation{"unknown hardware register"};
  }

  std::string name;
  unsigned first = 0;
  unsigned count = 32;
};

void addHardwareRegisters(SemanticsTable& table) {
  table.add("s_getreg_b32", [](Wave& wave, const Instruction& instruction) {
    constexpr U32 kApertures = kLdsAperture >> 32 | kScratchAperture >> 48;
    const RegisterField field(instruction.text);
    const U32 whole = field.name == "HW_REG_SH_MEM_BASES" ? kApertures : field.in(wave);
    writeScalar(wave, instruction.operands[0], 32, bitField(whole, field.first, field.count));
  });
  table.add("s_setreg_b32 s_setreg_imm32_b32", [](Wave& wave, const Instruction& instruction) {
    const RegisterField field(instruction.text);
    const U32 mask = bitFieldMask<U64>(field.count, field.first);
    field.in(wave) =
        (field.in(wave) & ~mask) | (scalarSource<U32>(wave, instruction.operands[1]) << field.first & mask);
  });
  table.add("s_denorm_mode", [](Wave& wave, const Instruction& instruction) {
    wave.mode = (wave.mode & 0xf) | instruction.operands[0].integer << 4;
  });
  table.add("s_memtime s_memrealtime s_sendmsg_rtn_b64", [](Wave& wave, const Instruction& instruction) {
    if (instruction.operands.size() > 1 && !mentions(instruction, "REALTIME")) throw Violation{"unknown message"};
    writeScalar(wave, instruction.operands[0], 64, clockTicks());
  });
  table.add("s_set_gpr_idx_on", [](Wave& wave, const Instruction& instruction) {
    wave.scalars[kM0] = scalarSource<U32>(wave, instruction.operands[0]) & 0xff;
    wave.indexedOperands = 0;
    for (const char* name : {"DST", "SRC2", "SRC1", "SRC0"})
      wave.indexedOperands = wave.indexedOperands << 1 | (mentions(instruction, name) ? 1 : 0);
  });
  table.add("s_set_gpr_idx_off", [](Wave& wave, const Instruction&) { wave.indexedOperands = 0; });
}

void addWaits(SemanticsTable& table) {
  // Every instruction finishes before the next begins here, so hints and hazards mean nothing.
  table.add(
      "s_nop v_nop s_clause s_delay_alu s_waitcnt_depctr s_inst_prefetch s_set_inst_prefetch_distance s_setprio "
      "s_waitcnt_lgkmcnt s_waitcnt_vmcnt s_waitcnt_expcnt s_wait_alu s_wait_loadcnt s_wait_dscnt s_wait_loadcnt_dscnt "
      "s_wait_kmcnt s_wait_expcnt s_wait_samplecnt s_wait_bvhcnt s_prefetch_inst_pc_rel s_prefetch_data",
      [](Wave&, const Instruction&) {});
  // The one cache that is modelled stands for the last level. These empty the ones before it.
  table.add(
      "s_dcache_inv s_dcache_wb buffer_gl0_inv buffer_gl1_inv buffer_wbinvl1 buffer_wbinvl1_vol buffer_invl2 "
      "buffer_inv global_inv",
      [](Wave&, const Instruction&) {});
  table.add("s_waitcnt", [](Wave& wave, const Instruction& instruction) {
    if (wave.model->generation() == 9 && mentions(instruction, "vmcnt(0)")) wave.memory->waitForStores();
  });
  table.add("s_waitcnt_vscnt", [](Wave& wave, const Instruction& instruction) {
    if (instruction.operands[1].integer == 0) wave.memory->waitForStores();
  });
  table.add("s_wait_storecnt s_wait_storecnt_dscnt", [](Wave& wave, const Instruction& instruction) {
    const unsigned firstBit = instruction.mnemonic == "s_wait_storecnt" ? 0 : 8;
    if (instruction.operands[0].integer >> firstBit == 0) wave.memory->waitForStores();
  });
  table.add("global_wb", [](Wave& wave, const Instruction& instruction) {
    if (mentions(instruction, "SCOPE_SYS")) wave.memory->releaseToSystem();
  });
  table.add("buffer_wbl2", [](Wave& wave, const Instruction&) { wave.memory->releaseToSystem(); });
  table.add("s_sendmsg", [](Wave&, const Instruction& instruction) {
    if (!mentions(instruction, "MSG_DEALLOC_VGPRS")) throw Violation{"unknown message"};
  });
  table.add("s_sleep", enter(Wave::State::Sleeping));
  // gfx12 splits a barrier in two. Here a wave counts as having arrived only once it waits.
  table.add("s_barrier_signal", [](Wave&, const Instruction& instruction) {
    if (instruction.operands[0].integer != -1) throw Violation{"only the work-group's barrier is simulated"};
  });
  table.add("s_barrier s_barrier_wait", enter(Wave::State::AtBarrier));
}

}  // namespace

void addControl(SemanticsTable& table) {
  table.add("s_branch", branchIf([](const Wave&) { return true; }));
  table.add("s_cbranch_scc0", branchIf([](const Wave& wave) { return !wave.scc; }));
  table.add("s_cbranch_scc1", branchIf([](const Wave& wave) { return wave.scc; }));
  table.add("s_cbranch_vccz", branchIf([](const Wave& wave) { return wave.mask(kVcc) == 0; }));
  table.add("s_cbranch_vccnz", branchIf([](const Wave& wave) { return wave.mask(kVcc) != 0; }));
  table.add("s_cbranch_execz", branchIf([](const Wave& wave) { return wave.mask(kExec) == 0; }));
  table.add("s_cbranch_execnz", branchIf([](const Wave& wave) { return wave.mask(kExec) != 0; }));
  table.add("s_getpc_b64 s_setpc_b64 s_swappc_b64", [](Wave& wave, const Instruction& instruction) {
    const U64 next = wave.pc;
    if (instruction.mnemonic != "s_getpc_b64") wave.pc = scalarSource<U64>(wave, instruction.operands.back());
    if (instruction.mnemonic != "s_setpc_b64") writeScalar(wave, instruction.operands[0], 64, next);
  });
  table.add("s_endpgm", enter(Wave::State::Ended));
  table.add("s_trap", [](Wave&, const Instruction&) { throw QueueError::Trap; });
  addHardwareRegisters(table);
  addWaits(table);
}

}  // namespace vernier::amdsim
