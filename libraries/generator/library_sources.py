"""Writes a library's declarations, entry points and list of exports."""

import json
import re

from library_table import Call, Entry, Library

# In the order of the fields of vernier::Statuses.
STATUSES = ["invalid_value", "bad_handle", "no_memory", "not_supported", "execution_failed", "internal_error"]


def all_calls(library: Library) -> list[tuple[Call, Entry]]:
    return [pair for area in library.areas for pair in area.calls]


def signature(library: Library, call: Call) -> str:
    return f"{call.returns or library.status} {call.name}({call.parameter_list})"


def write_headers(library: Library) -> dict[str, str]:
    """The text of each, by the name of the public header that includes it."""
    texts: dict[str, str] = {}
    for call, entry in sorted(all_calls(library), key=lambda pair: pair[0].name):
        text = texts.get(entry.header, f'/* The functions of {entry.header}. */\n#include "../library_api.h"\n\n')
        text += f"__VERNIER_LIBRARY_API {signature(library, call)};\n"
        texts[entry.header] = text
        if call.macro:
            header = library.macro_header or entry.header
            texts[header] = texts.get(header, "") + f"#define {call.macro} {call.name}\n"
    return texts


def write_face(library: Library) -> str:
    names = "".join(f'  if (status == {name}) return "{name}";\n' for name in library.status_names)
    return f"""#pragma once

#include <{library.header}>

#include "libraries/support/boundary.h"

namespace vernier::{library.namespace} {{

/// Null for a value that is no status.
inline const char* statusName(int status) {{
{names}  return nullptr;
}}

inline constexpr Statuses kStatuses{{{", ".join(library.statuses[key] for key in STATUSES)}, statusName}};

}}  // namespace vernier::{library.namespace}
"""


def write_refusal(library: Library, name: str, reason: str) -> str:
    return f'refuse(kStatuses, "{name}", {json.dumps(reason)})'


def write_body(library: Library, call: Call, entry: Entry) -> str:
    if entry.refuses:
        refusal = write_refusal(library, call.name, entry.refuses)
        if call.returns:
            return f"{refusal};" if call.returns == "void" else f"{refusal}; return {{}};"
        return f"return {library.status}({refusal});"
    is_name = re.fullmatch(r"[\w:]+(<.*>)?", entry.runs) and not re.match(r"k[A-Z]|[A-Z0-9]", entry.runs)
    arguments = [name for name in call.parameter_names if name not in entry.results]
    value = f"{entry.runs}({', '.join(arguments)})" if is_name else entry.runs
    if call.returns:
        return f"return {value};"
    checks = "".join(f'    if (!{name}) return isNull("{name}");\n' for name in entry.not_null + entry.results)
    if entry.results:
        value = f"storeResults({value}, {', '.join(entry.results)})"
    return f"""return {library.status}(runCall(kStatuses, "{call.name}", [&]() -> vernier::Status {{
{checks}    return {value};
  }}));"""


def write_entry_points(library: Library, face: str) -> str:
    """One file for all areas, since most of the time that it takes to compile goes into its headers."""
    headers = dict.fromkeys(entry.header for _, entry in all_calls(library))
    includes = dict.fromkeys(name for area in library.areas for name in area.includes)
    lines = [f"#include <{header}>" for header in headers] + [f'#include "{name}"' for name in [face, *includes]]
    lines += [f"#undef {call.macro}" for call, _ in all_calls(library) if call.macro]
    lines.append(f"namespace vernier::{library.namespace} {{")
    exported = 'extern "C" __attribute__((visibility("default")))'
    for area in library.areas:
        for call, entry in area.calls:
            lines.append(f"{exported} {signature(library, call)} {{\n  {write_body(library, call, entry)}\n}}")
        for name in area.undeclared:
            lines.append(f"{exported} int {name}() {{ return {write_refusal(library, name, '')}; }}")
    return "\n".join([*lines, "}", ""])


def exported_names(library: Library) -> list[str]:
    return [call.name for call, _ in all_calls(library)] + [name for area in library.areas for name in area.undeclared]


def write_aliases(library: Library, version: str) -> str:
    """Exports each call under a second version, by a jump: GNU's linker gives an address only one version."""
    lines = [".pushsection .text"]
    for name in exported_names(library):
        alias = f"{name}.alias"
        lines += [f".globl {alias}", f".type {alias}, @function", f"{alias}: jmp {name}"]
        lines.append(f".symver {alias}, {name}@{version}, remove")
    return "\n".join(['asm(R"(', *lines, '.popsection)");', ""])


def write_version_script(library: Library, version: str) -> str:
    names = (f"  {name};" for name in exported_names(library))
    return "\n".join([f"{version} {{", "global:", *names, "local:", "  *;", "};", ""])
