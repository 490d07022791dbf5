"""Search and de-duplication, without the matrix of all pairs.

`search.py` takes the rows through four stages: prepare them (`rows.py`), find candidates
(`candidates.py`), verify those (`verify.py`), and group them (`groups.py`, or `pairs.py`).
"""

from fastsim._search.api import cluster, duplicate_groups, near_duplicates, top_k
from fastsim._search.index import Index

__all__ = ["Index", "cluster", "duplicate_groups", "near_duplicates", "top_k"]
