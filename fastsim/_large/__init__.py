"""De-duplication of more rows than memory holds. `dedupe.py` is the algorithm, for any `Engine`."""
