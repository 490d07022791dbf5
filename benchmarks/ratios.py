"""A benchmark's result, as a ratio to its peers.

Benchmarks of one group are compared. A peer is one whose `who` is in `PEERS`, or that sets
`extra_info["is_peer"]`. `extra_info["pairs"]` is for groups whose members do unequal work.
"""

_NAMES = (
    "WordLlama MiniLM RapidFuzz SemHash NumPy Numba SciPy scikit-learn Counter NLTK library peer"
)
PEERS = {name.lower(): name for name in _NAMES.split()}


class Result:
    def __init__(self, test_name, params, extra_info, seconds):
        self.figures, self.seconds = dict(extra_info), seconds
        self.name = (params or {}).get("who", test_name.removeprefix("test_"))
        self.is_peer = self.figures.pop("is_peer", self.name.lower() in PEERS)
        self.name = self.figures.pop("name", PEERS.get(self.name, self.name))
        self.pairs = self.figures.pop("pairs", None)
        self.rate = (self.pairs or 1) / seconds

    def describe(self, peers):
        parts = [f"{self.rate:,.0f} pairs a second" if self.pairs else f"{self.seconds:.3g} s"]
        if not self.is_peer:
            parts += [f"{times(self.rate / peer.rate)} the speed of {peer.name}" for peer in peers]
        parts += [f"{name.replace('_', ' ')} {value}" for name, value in self.figures.items()]
        return f"{self.name}: {'; '.join(parts)}"


def times(ratio):
    rounded = float(f"{ratio:.3g}")
    return f"{rounded:,.0f}x" if rounded >= 100 else f"{rounded:g}x"
