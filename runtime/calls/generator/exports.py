"""Writes the lists of exported functions: the forwarders' and that of cuGetProcAddress."""

from declaration import FAMILIES, Api
from table import Area


def write_forwarders(areas: list[Area]) -> dict[str, str]:
    """The entry points of each library that programs link, by its name."""
    symbols: dict[str, list[str]] = {library: [] for family in FAMILIES for library in family.libraries}
    for area in areas:
        for call in area.exported_calls():
            for library in call.family.libraries:
                symbols[library] += call.symbols
    targets = {library: {name: name for name in names} for library, names in symbols.items()}
    targets["cudart13"] = targets["cudart"] | {
        symbol.replace(call.name, call.unversioned_name): symbol
        for area in areas
        for call in area.calls()
        if "in_cuda_13" in call.tags
        for symbol in call.symbols
    }
    return {
        library: "".join(f"FORWARD({name}, {target})\n" for name, target in sorted(names.items()))
        for library, names in targets.items()
    }


def write_driver_functions(areas: list[Area]) -> str:
    calls = [call for area in areas for call in area.exported_calls() if call.api is Api.DRIVER]
    # Rows of a name, the first version of CUDA in which it means this call, and the call's two variants. Sorting puts
    # the later version of a call after the earlier one.
    rows = set()
    for call in calls:
        per_thread = call.per_thread_name or call.name
        rows.add((call.name, 0, call.name, per_thread))
        rows.add((per_thread, 0, per_thread, per_thread))
        rows.add((call.unversioned_name, int(call.tags.get("since", 0)), call.name, per_thread))
    lines = [
        "// Generated from runtime/calls/table.\n",
        '#include "runtime/calls/driver_functions.h"\n',
        "// Only their addresses are taken.",
        *sorted(f'extern "C" void {symbol}();' for call in calls for symbol in call.symbols),
        "\nstd::span<const vernier::calls::DriverFunction> vernier::calls::driverFunctions() {",
        "  static constexpr DriverFunction kFunctions[] = {",
        *(f'      {{"{name}", {since}, {legacy}, {per_thread}}},' for name, since, legacy, per_thread in sorted(rows)),
        "  };",
        "  return kFunctions;",
        "}",
    ]
    return "\n".join(lines) + "\n"
