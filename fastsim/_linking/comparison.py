"""The candidate pairs of some records, with the evidence on each and any labels."""

import numpy as np

from fastsim._linking.arrays import Floats
from fastsim._linking.candidates import find_candidates, pair_keys
from fastsim._linking.competition import Competition
from fastsim._linking.evidence import gather_evidence
from fastsim._linking.labels import Labels
from fastsim._linking.records import Records

_ROWS_AT_ONCE = 65_536


class Comparison:
    """`labelled` are the places of the labelled pairs, and `matches` their labels."""

    def __init__(self, records: Records, labels: Labels, workers: int) -> None:
        self.records, self.workers = records, workers
        wanted, self.matches = labels.among(records)
        # In one table, the copies of a record are a pair too.
        copied = np.flatnonzero((np.bincount(records.ids[0]) > 1) & records.is_one_table)
        copied = copied[np.diff(records.starts)[copied] > 0]
        extra = np.concatenate([wanted, pair_keys(records, copied, copied)])
        self.pairs = find_candidates(records, extra, workers)
        self.keys = pair_keys(records, self.pairs.i, self.pairs.j)
        self.labelled = np.searchsorted(self.keys, wanted)
        self.evidence = gather_evidence(records, self.pairs, workers)

    def weighed(self, weights: Floats) -> Floats:
        """Each pair's log odds, by its own evidence."""
        starts = range(0, len(self.evidence) or 1, _ROWS_AT_ONCE)
        parts = (self.evidence[at : at + _ROWS_AT_ONCE].astype(np.float64) for at in starts)
        return np.concatenate([part @ weights for part in parts])

    def competition(self) -> Competition:
        (i, j, *_), split = self.pairs, self.records.split
        if self.records.is_one_table:
            # The second end of a pair of copies is a record apart, or it would be its own rival.
            are_copies = i == j
            j = np.where(are_copies, split + np.cumsum(are_copies) - 1, j)
            return Competition(i, j, (split + int(are_copies.sum()),))
        return Competition(i, j - split, (split, len(self.records) - split))
