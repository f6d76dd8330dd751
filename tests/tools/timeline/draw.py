#!/usr/bin/env python3
"""draw.py TRACE prints the manual's picture: the demo's last frame, as SVG."""

import json
import sys
from html import escape
from pathlib import Path

LEFT, WIDTH, ROW, LETTER = 110, 780, 26, 6.5
ROWS = {"nvtx": 0, "api": 1, "interop": 2, "kernel": 4}
LABELS = {"nvtx": "NVTX", "api": "calls", "interop": "interop", "kernel": "default stream"}
COLOURS = {"nvtx": "#d9d9d9", "api": "#9ecae1", "interop": "#fdae6b", "kernel": "#a1d99b"}


def main() -> None:
    events = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    frame = [each for each in events if each["name"] == "frame"][-1]
    slices = [each for each in events if each["cat"] in ROWS and 0 <= each["ts"] - frame["ts"] <= frame["dur"]]
    scale = WIDTH / frame["dur"]
    lefts = [LEFT + (each["ts"] - frame["ts"]) * scale for each in slices]
    calls = {each["args"]["call"]: x for each, x in zip(slices, lefts, strict=True) if each["cat"] == "api"}

    print(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 -8 {LEFT + WIDTH + 10} {6 * ROW + 8}"')
    print('font-family="sans-serif" font-size="12"><rect y="-8" width="100%" height="100%" fill="white"/>')
    for category, row in ROWS.items():
        print(f'<text x="8" y="{row * ROW + 16}">{LABELS[category]}</text>')
    for each, x in zip(slices, lefts, strict=True):
        y, width = ROWS[each["cat"]] * ROW, max(each["dur"] * scale - 1, 1)
        print(f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{ROW - 3}" fill="{COLOURS[each["cat"]]}"/>')
        name = each["name"].replace("(anonymous namespace)::", "").split("(")[0]
        if width > len(name) * LETTER:
            print(f'<text x="{x + 2:.1f}" y="{y + 16}">{escape(name)}</text>')
        if each["cat"] == "kernel":
            print(f'<path d="M{calls[each["args"]["call"]]:.1f} {2 * ROW - 3}L{x:.1f} {y}" stroke="#0004"/>')
    print(f'<text x="{LEFT}" y="{5 * ROW + 14}">0</text>')
    print(f'<text x="{LEFT + WIDTH}" y="{5 * ROW + 14}" text-anchor="end">{frame["dur"] / 1000:.1f} ms</text></svg>')


if __name__ == "__main__":
    main()
