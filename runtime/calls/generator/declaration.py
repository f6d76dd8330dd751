"""One call of the table: a C declaration, and the tags that follow it."""

import re
from dataclasses import dataclass
from enum import Enum

# The room in observers::Call.
MOST_PARAMETERS = 16

# Each tag, and a pattern for its value.
TAGS = {
    "ptsz": "",
    "ptds": "",
    "undeclared": "",
    "in_kernels": "",
    "every_minor": "",
    "in_cuda_13": "",
    "since": r"\d+",
    "macro": r"\w+",
    "typedef": r"\w+",
    "header": r"\w+\.h",
    "needs": r"[a-z-]+",
}


class TableError(Exception):
    """A mistake in the table."""


class Api(Enum):
    """The namespace of its face, the type of its codes, and the macro that exports its calls."""

    RUNTIME = ("api", "cudaError_t", "__VERNIER_API")
    DRIVER = ("driver", "CUresult", "__VERNIER_DRIVER_API")
    NVRTC = ("nvrtc", "nvrtcResult", "__VERNIER_LIBRARY_API")
    PTX_COMPILER = ("ptx_compiler", "nvPTXCompileResult", "__VERNIER_LIBRARY_API")
    NVVM = ("nvvm", "nvvmResult", "__VERNIER_LIBRARY_API")
    FATBIN = ("fatbin", "nvFatbinResult", "__VERNIER_LIBRARY_API")
    JIT_LINK = ("jit_link", "nvJitLinkResult", "__VERNIER_LIBRARY_API")

    def __init__(self, face: str, code_type: str, export_macro: str) -> None:
        self.face = face
        self.code_type = code_type
        self.export_macro = export_macro


@dataclass(frozen=True)
class Family:
    """The calls whose names start alike."""

    prefix: str
    api: Api
    header: str
    libraries: tuple[str, ...]


FAMILIES = (
    Family("cuda", Api.RUNTIME, "cuda_runtime_api.h", ("cudart",)),
    Family("__cuda", Api.RUNTIME, "compiler_calls.h", ("cudart",)),
    Family("scale", Api.RUNTIME, "scale.h", ("cudart", "cuda")),
    Family("cu", Api.DRIVER, "cuda.h", ("cuda",)),
    Family("nvrtc", Api.NVRTC, "nvrtc.h", ("nvrtc",)),
    Family("nvvm", Api.NVVM, "nvvm.h", ("nvvm",)),
    Family("nvPTXCompiler", Api.PTX_COMPILER, "nvPTXCompiler.h", ("nvptxcompiler",)),
    Family("nvFatbin", Api.FATBIN, "nvFatbin.h", ("nvfatbin",)),
    Family("nvJitLink", Api.JIT_LINK, "nvJitLink.h", ("nvJitLink",)),
)


@dataclass(frozen=True)
class Parameter:
    type: str
    name: str
    default: str | None


@dataclass(frozen=True)
class Call:
    name: str
    family: Family
    returns: str
    parameters: list[Parameter]
    tags: dict[str, str]

    @property
    def api(self) -> Api:
        return self.family.api

    @property
    def header(self) -> str:
        return self.tags.get("header", self.family.header)

    @property
    def unversioned_name(self) -> str:
        return re.sub(r"_v\d+$", "", self.name)

    @property
    def per_thread_name(self) -> str | None:
        """That of the variant for which stream 0 is the thread's own."""
        return next((f"{self.name}_{suffix}" for suffix in ("ptsz", "ptds") if suffix in self.tags), None)

    @property
    def minor_names(self) -> list[str]:
        """Those under which programs call it that were built with the header of CUDA 12.0 to 13.2."""
        versions = [*(f"12_{minor}" for minor in range(10)), *(f"13_{minor}" for minor in range(3))]
        return [f"__{self.name}_{version}" for version in versions] if "every_minor" in self.tags else []

    @property
    def symbols(self) -> list[str]:
        return [self.name, *([self.per_thread_name] if self.per_thread_name else []), *self.minor_names]

    @property
    def parameter_list(self) -> str:
        return ", ".join(f"{parameter.type} {parameter.name}" for parameter in self.parameters) or "void"

    def parameter(self, name: str) -> Parameter | None:
        return next((parameter for parameter in self.parameters if parameter.name == name), None)


def parse_parameter(text: str, call: str) -> Parameter:
    match = re.fullmatch(r"([\w *]*[\w*])(?: |(?<=\*))(\w+)(?: = (.+))?", text.strip())
    if match is None:
        raise TableError(f"the parameter '{text.strip()}' of {call} must have a type and a name")
    return Parameter(match[1], match[2], match[3])


def parse_tags(text: str, call: str) -> dict[str, str]:
    tags = {}
    for word in text.split():
        tag, _, value = word.partition("=")
        if tag not in TAGS:
            raise TableError(f"the tag '{tag}' of {call} is none of {', '.join(TAGS)}")
        if not re.fullmatch(TAGS[tag], value):
            raise TableError(f"the tag '{tag}' of {call} cannot have the value '{value}'")
        tags[tag] = value
    return tags


def parse_call(text: str) -> Call:
    text = " ".join(text.split())
    match = re.fullmatch(r"(?:([\w *]+) )?(\w+)\(([^()]*)\)([^()]*)", text)
    if match is None:
        raise TableError(f"'{text}' is not one declaration")
    returns, name, parameter_list, tags = match.groups()
    family = next((family for family in FAMILIES if name.startswith(family.prefix)), None)
    if family is None:
        raise TableError(f"{name} starts with none of {', '.join(family.prefix for family in FAMILIES)}")
    parameters = [parse_parameter(part, name) for part in parameter_list.split(",") if parameter_list]
    if len(parameters) > MOST_PARAMETERS:
        raise TableError(f"{name} has more than {MOST_PARAMETERS} parameters")
    return Call(name, family, returns or family.api.code_type, parameters, parse_tags(tags, name))
