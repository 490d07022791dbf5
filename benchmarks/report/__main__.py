"""Rewrites the tables and the plot of docs/performance.md. Run it on an idle machine.

The tables that the page has no place for are only printed.
"""

import argparse
import re
import time

from benchmarks.processes import ROOT
from benchmarks.report import tables

PAGE = ROOT / "docs" / "performance.md"
SECTIONS = {
    "machine": tables.machine,
    "models": lambda: tables.models(plot=PAGE.with_suffix(".svg")),
    "calls": tables.calls,
    "lengths": tables.lengths,
}
DETAILS = {
    "best-path": tables.best_path,
    "stages": tables.stages,
    "batches": tables.batches,
    "kernels": tables.kernels,
}
TABLES = SECTIONS | DETAILS


def rewrite(name, text):
    place = rf"(<!-- measured: {name} -->\n).*?(<!-- end -->)"
    page, found = re.subn(
        place, lambda match: f"{match[1]}{text}\n{match[2]}", PAGE.read_text("utf-8"), flags=re.S
    )
    if found != 1:
        raise SystemExit(f"{PAGE} must have one place for {name!r}, and has {found}")
    PAGE.write_text(page, "utf-8")


parser = argparse.ArgumentParser(prog="python -m benchmarks.report", description=__doc__)
parser.add_argument("--only", nargs="+", choices=TABLES, default=TABLES)
for section in parser.parse_args().only:
    start, figures = time.perf_counter(), TABLES[section]()
    if section in SECTIONS:
        rewrite(section, figures)
    print(f"{section} ({time.perf_counter() - start:.0f} s)\n{figures}\n", flush=True)
