#!/usr/bin/env python3
"""check.py TRACE fails unless the trace is JSON whose work keeps to its calls and its streams.

It then prints each kind of event once, as in "3 X kernel|NAME|TRACK|key=value ...". The first letter is the phase.
"""

import json
import sys
from collections import Counter, defaultdict
from decimal import Decimal
from itertools import pairwise
from pathlib import Path
from typing import Any

Event = dict[str, Any]
WORK = ("kernel", "copy", "host")


def end(event: Event) -> Any:
    return event["ts"] + event["dur"]


def check_order(work: list[Event], calls: dict[int, Event]) -> None:
    streams = defaultdict(list)
    for each in work:
        if each["args"]["call"] != 0:
            assert each["ts"] >= calls[each["args"]["call"]]["ts"], f"starts before its call: {each}"
            streams[each["tid"]].append(each)
    for stream in streams.values():
        for earlier, later in pairwise(sorted(stream, key=lambda each: (each["args"]["call"], each["ts"]))):
            assert later["ts"] >= end(earlier), f"out of stream order: {earlier} and {later}"


def check_waits(work: list[Event], calls: dict[int, Event]) -> None:
    for number, call in calls.items():
        if call["name"] == "cudaDeviceSynchronize" and call["ph"] == "X":
            late = [each for each in work if each["args"]["call"] < number and end(each) > end(call)]
            assert not late, f"ends after the wait for it: {late[0]}"


def check_arrows(events: list[Event], work: list[Event], calls: dict[int, Event]) -> None:
    starts = {each["id"]: each for each in events if each["ph"] == "s"}
    sources = {(each["tid"], each["ts"]): starts[each["id"]] for each in events if each["ph"] == "f"}
    for each in work:
        if call := calls.get(each["args"]["call"]):
            source = sources[each["tid"], each["ts"]]
            assert (source["tid"], source["ts"]) == (call["tid"], call["ts"]), f"has another call's arrow: {each}"


def check_graphs(events: list[Event], work: list[Event]) -> None:
    for graph in (each for each in events if each["cat"] == "graph"):
        nodes = [each for each in work if each["args"]["call"] == graph["args"]["call"]]
        assert (graph["ts"], end(graph)) == (min(each["ts"] for each in nodes), max(map(end, nodes))), graph


def main() -> None:
    events = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"), parse_float=Decimal)
    assert len({each["pid"] for each in events}) <= 1, "has the events of several processes"
    calls = {each["args"]["call"]: each for each in events if each["cat"] == "api"}
    work = [each for each in events if each["cat"] in WORK]
    check_order(work, calls)
    check_waits(work, calls)
    check_arrows(events, work, calls)
    check_graphs(events, work)

    tracks = {each["tid"]: each["args"]["name"] for each in events if each["name"] == "thread_name"}
    kinds: Counter[str] = Counter()
    for each in events:
        if each["ph"] not in "Msf":
            arguments = " ".join(f"{key}={value}" for key, value in each.get("args", {}).items() if key != "call")
            kinds[f"{each['ph']} {each['cat']}|{each['name']}|{tracks[each['tid']]}|{arguments}"] += 1
    sys.stdout.buffer.write("".join(f"{count} {kind}\n" for kind, count in kinds.items()).encode())


if __name__ == "__main__":
    main()
