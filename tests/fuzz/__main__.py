"""python -m tests.fuzz TARGET [libFuzzer flags]: fuzzes one target with atheris."""

import sys
import tempfile
import warnings
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["fastsim"]):
    from tests.fuzz import loaders, readers, tables


def main():
    targets = readers.TARGETS | tables.TARGETS | loaders.TARGETS
    if len(sys.argv) < 2 or sys.argv[1] not in targets:
        sys.exit(f"{__doc__}\nTargets: {' '.join(targets)}")
    program, name, *flags = sys.argv
    target, corpus = targets[name], Path("build/fuzz", name)
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(target.seeds()):
        (corpus / f"seed-{number}").write_bytes(seed)
    mutators = {}
    if target.mutate:
        mutators["custom_mutator"] = lambda data, most, seed: (
            new if len(new := target.mutate(data, seed)) <= most else data
        )
        flags += ["-cross_over=0", "-len_control=0"]
    warnings.simplefilter("error", RuntimeWarning)
    limits = ["-max_total_time=600", "-timeout=60", "-max_len=4096", "-print_final_stats=1"]
    arguments = [program, str(corpus), f"-artifact_prefix={corpus}-", *limits, *flags]
    with tempfile.TemporaryDirectory() as folder:
        atheris.Setup(arguments, lambda data: target.run(data, Path(folder)), **mutators)
        atheris.Fuzz()


main()
