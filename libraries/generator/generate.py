"""Generates the code of one library from its table of calls."""

import argparse
import sys
from pathlib import Path

from library_sources import write_aliases, write_entry_points, write_face, write_headers, write_version_script
from library_table import TableError, read_library


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="the library's folder")
    parser.add_argument("--headers", type=Path, required=True, help="write the public declarations into this folder")
    parser.add_argument("--sources", type=Path, required=True, help="write the rest into this folder")
    parser.add_argument("--symbol-version", default="", help="the version of the exported symbols")
    parser.add_argument("--second-version", default="", help="export them under this version too")
    options = parser.parse_args()
    try:
        library = read_library(options.library)
    except TableError as error:
        sys.exit(f"error: {error}")
    files = {options.headers / header: text for header, text in write_headers(library).items()}
    files[options.sources / "face.h"] = write_face(library)
    files[options.sources / "entry_points.cpp"] = write_entry_points(library, "face.h")
    files[options.sources / "exports.map"] = write_version_script(library, options.symbol_version)
    if options.second_version:
        files[options.sources / "entry_points.cpp"] += write_aliases(library, options.second_version)
        files[options.sources / "exports.map"] += f"{options.second_version} {{}};\n"
    for path, text in files.items():
        # A file that is right is left alone, so that the build does not compile it again.
        if not path.exists() or path.read_text() != text:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)


if __name__ == "__main__":
    main()
