"""Checks a figure that an example's comment gives. It is copied beside the example's script."""

import ast
import re

import numpy as np


def check(value, figure):
    decimals = max(map(len, re.findall(r"\.(\d+)", figure)), default=0)
    expected = np.array(ast.literal_eval(figure))
    # The extra .001 is for `accurate`, whose scores differ that much between CPUs.
    tolerance = 0.5 / 10**decimals + (0.001 if decimals < 3 else 0)
    is_right = np.shape(value) == expected.shape and np.allclose(value, expected, 0, tolerance)
    assert is_right, f"the comment says {figure}, but the value is {value}"
