"""conda-forge's CuPy holds NVIDIA's static runtime. It fails, with one message that says what to do."""

import subprocess
import sys

PROGRAM = """
import cupy
for attempt in range(2):
    try:
        cupy.arange(3)
    except cupy.cuda.runtime.CUDARuntimeError:
        print("refused")
"""

outcome = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True)
messages = [line for line in outcome.stderr.splitlines() if line.startswith("vernier:")]
assert outcome.stdout.split() == ["refused", "refused"], outcome
assert len(messages) == 1 and "rebuild" in messages[0].lower(), outcome
print(messages[0])
