"""The Python sample draws, with no window, the picture that NumPy computes."""

import cmath
import subprocess
import sys
from pathlib import Path

import numpy as np
from PIL import Image

SAMPLE = Path(__file__).parents[3] / "samples/python/julia.py"
LIMIT = 64

subprocess.run([sys.executable, SAMPLE, "--headless", "--frames", "3", "--output", "last.png"], check=True)
picture = np.asarray(Image.open("last.png"))[::-1].astype(int)

height, width, _ = picture.shape
y, x = np.mgrid[:height:3, :width:3]
z = ((x - width // 2) + 1j * (y - height // 2)) * 2.25 / height
steps = np.zeros(z.shape)
for _ in range(LIMIT):
    inside = abs(z) < 2
    z[inside] = z[inside] ** 2 + cmath.rect(0.7885, 2.5 + 2 / 200)
    steps += inside
heat = steps / LIMIT
expected = 255 * np.stack([heat, heat**2, np.sqrt(heat) * (1 - heat), np.ones_like(heat)], axis=-1)

# On the set's edge, single precision can take another number of steps.
wrong = (abs(picture[::3, ::3] - expected) > 1.5).any(axis=-1).mean()
assert wrong < 0.002, f"{wrong:.1%} of the pixels are wrong"
