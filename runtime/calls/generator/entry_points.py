"""Writes the exported functions of one area."""

import json
import re

from declaration import Api, Call
from table import Area, Entry, Needs


def signature(call: Call, name: str) -> str:
    return f"VERNIER_ENTRY_POINT {call.returns} {name}({call.parameter_list})"


def parameter_names(call: Call) -> list[str]:
    return [parameter.name for parameter in call.parameters]


def expression_of(entry: Entry, call: Call) -> str:
    """What the call runs, with its arguments in core's types, and defaults for those that it lacks."""
    if entry.refuses:
        return f"Status(Error{{cudaErrorNotSupported, {json.dumps(entry.refuses)}}})"
    is_adapted = call.api is Api.DRIVER and entry.driver != ""

    def argument(match: re.Match[str]) -> str:
        parameter = call.parameter(match[1])
        if parameter is None:
            return entry.defaults.get(match[0], match[0])
        if call.api is not Api.DRIVER or is_adapted or not re.search(r"\bCU", parameter.type):
            return match[0]
        return f"pointerOf({match[0]})" if parameter.type == "CUdeviceptr" else f"toCore({match[0]})"

    # A name, or what it points to. Members and the parts of qualified names are not arguments.
    return re.sub(r"(?<![\w.:>])\*?(\w+)\b(?!::)", argument, entry.driver if is_adapted else entry.runs)


def write_result(call: Call, result: str, value: str) -> list[str]:
    name = result.removesuffix("?")
    store = f"fromCore(*{name}, {value});" if call.api is Api.DRIVER else f"*{name} = {value};"
    if call.parameter(name) is None:
        return []
    if result.endswith("?"):
        return [f"if ({name} != nullptr) {store}"]
    return [f"if ({name} == nullptr) return calls::nullResult();", store]


def steps_of(entry: Entry, call: Call) -> list[str]:
    """The statements between the two hooks. They return a Status."""
    steps = []
    if (needs := entry.needs_of(call)) is not Needs.NOTHING:
        entering = f"enterCall(kInfo.name, calls::Needs::{needs.value})"
        steps.append(f"[[maybe_unused]] core::Context& current = *TRY({entering});")
    if entry.locks_graphs:
        steps.append("const auto graphsLock = core::lockGraphs();")
    steps += [f'if ({name} == nullptr) return calls::nullArgument("{name}");' for name in entry.not_null]
    if not entry.results:
        return [*steps, f"return {expression_of(entry, call)};"]
    values = [f"value{index}" for index in range(len(entry.results))]
    names = values[0] if len(values) == 1 else f"[{', '.join(values)}]"
    steps.append(f"const auto {names} = TRY(calls::asResult({expression_of(entry, call)}));")
    for result, value in zip(entry.results, values, strict=True):
        steps += write_result(call, result, value)
    return [*steps, "return {};"]


def body_of(entry: Entry, call: Call) -> list[str]:
    if call.name.startswith("__") and entry.returns_value:
        # What compiled code calls to register itself, or to carry a configuration, is no call of the program's.
        uses = [f"(void){name};" for name in parameter_names(call)]
        return [*uses, f"return {expression_of(entry, call)};"]
    name = call.unversioned_name if call.api is Api.DRIVER else call.name
    names = parameter_names(call)
    # An address on the device is shown as one, and not as the integer that it is.
    arguments = [f"pointerOf({each.name})" if each.type == "CUdeviceptr" else each.name for each in call.parameters]
    can_fail = "false" if entry.returns_value else "true"
    start = [
        f'static constexpr observers::CallInfo kInfo{{"{name}", "{" ".join(names)}", {can_fail}}};',
        "observers::Call thisCall(kInfo);",
        f"if (calls::mayBeObserved()) [[unlikely]] calls::runEntryHook(thisCall, {{{', '.join(arguments)}}});",
    ]
    if entry.returns_value:
        return [
            *start,
            f"const auto returned = {expression_of(entry, call)};",
            "if (thisCall.isObserved()) [[unlikely]] calls::runExitHook(thisCall, {});",
            "return returned;",
        ]
    return [
        *start,
        "return leaveCall(thisCall, calls::catchingBadAlloc([&]() -> Status {",
        *(f"  {step}" for step in steps_of(entry, call)),
        "}));",
    ]


def define(call: Call, name: str, body: list[str]) -> str:
    return "\n".join([f"{signature(call, name)} {{", *(f"  {line}" for line in body), "}"])


def define_call(entry: Entry, call: Call) -> list[str]:
    functions = [define(call, call.name, body_of(entry, call))]
    forward = f"return {call.name}({', '.join(parameter_names(call))});"
    if call.per_thread_name:
        functions.append(define(call, call.per_thread_name, ["const calls::PerThreadDefaultStream scope;", forward]))
    return functions + [define(call, name, [forward]) for name in call.minor_names]


def define_retired(call: Call) -> str:
    reason = f"this version has 32-bit sizes; call {call.name}_v2"
    return define(call, call.name, [f'return refuseCall("{call.unversioned_name}", "{reason}");'])


def write_entry_points(area: Area) -> str:
    functions: dict[Api, list[str]] = {api: [] for api in Api}
    for entry in area.entries:
        for call in entry.calls:
            functions[call.api] += define_call(entry, call)
    for call in area.retired:
        functions[call.api].append(define_retired(call))

    apis = [api for api in Api if functions[api]]
    headers = {call.header for call in area.calls() if not call.name.startswith("__")}
    parts = [f"// Generated from runtime/calls/table/{area.name}.toml.\n"]
    parts += [f"#include <{header}>" for header in sorted(headers)]
    parts += [f'#include "runtime/{api.face}/face.h"' for api in apis]
    parts += [f'#include "runtime/{header}"' for header in area.includes]
    if any(entry.locks_graphs for entry in area.entries):
        parts.append('#include "runtime/core/streams/capture_state.h"')
    for api in apis:
        parts += [f"\nnamespace vernier::{api.face} {{\n", "\n\n".join(functions[api]), "\n}"]
    return "\n".join(parts) + "\n"
