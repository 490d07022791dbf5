"""Rebuilds `default` from the teacher's pairs. A stage whose result is in the cache is skipped."""

from collections.abc import Callable, Sequence
from functools import cache

from fastsim._scoring.model_file import write_model
from fastsim._storage import PathLike
from recipes.default.calibrate import calibrated
from recipes.default.distil import distil
from recipes.default.gold import fit_to_gold
from recipes.default.prepare import prepare, taught_pairs
from recipes.default.report import print_report
from recipes.default.slim import slimmed
from recipes.default.student import Student
from recipes.default.train import Settings
from recipes.paths import BUNDLED, cache_dir
from recipes.sts_data import TEST_YEARS, Subset, load_year
from recipes.teacher.gold import gold_subsets


def trained(year: int) -> Student:
    """The model that is tested on `year`."""
    taught = cache(taught_pairs)

    def stage(name: str, make: Callable[[], Student]) -> Student:
        path = cache_dir("default") / f"{name}{year}.npz"
        if not path.exists():
            make().save(path)
        return Student.load(path)

    wide = stage("distilled", lambda: distil(prepare(*taught()), year, Settings()))
    slim = stage("slim", lambda: slimmed(wide, *taught(), year))

    def fit(subsets: Sequence[Subset]) -> Student:
        return fit_to_gold(slim, subsets, *taught(), year)

    return stage("final", lambda: calibrated(fit, gold_subsets(year)))


def bundle(student: Student) -> None:
    model = student.compiled()
    model._pipeline.resources["aligner"].save(BUNDLED / "aligner.fsr")
    path = BUNDLED / "default.fsm"
    write_model(path, model._pipeline, model._regressor, model._meta, as_bundled=True)


def write_unseen_scores(student: Student, year: int, path: PathLike) -> None:
    """What recipes/accurate.py fits its blend to."""
    model = student.compiled()
    with open(path, "w", encoding="utf-8") as file:
        for subset in load_year(year):
            scores = model.score(subset.left, subset.right)
            for (left, right), score in zip(subset.pairs, scores, strict=True):
                print(left, right, f"{score:.4f}", sep="\t", file=file)


def main() -> None:
    students = {year: trained(year) for year in TEST_YEARS}
    earlier, shipped = TEST_YEARS
    bundle(students[shipped])
    write_unseen_scores(students[earlier], earlier, cache_dir("default") / "left_out.tsv")
    print_report({year: student.compiled() for year, student in students.items()})


if __name__ == "__main__":
    main()
