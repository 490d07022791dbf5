"""A plain twin of the compiled tree walk, reading the same arrays."""

import numpy as np

LEAF = 0xFFFF


def predict(arrays, row):
    columns, values = arrays["columns"].tolist(), arrays["values"]
    add = np.float32 if arrays["float32_sum"][0] else np.float64
    total, root = add(arrays["intercept"][0]), 0
    while root < len(columns):
        left_child, node, end = {}, root, root + 1
        while node < end:
            if columns[node] != LEAF:
                left_child[node] = end
                end += 2
            node += 1
        node = root
        while columns[node] != LEAF:
            node = left_child[node] + int(row[columns[node]] > values[node])
        total += add(values[node])
        root = end
    return np.float32(total)
