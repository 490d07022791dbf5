"""Teach the aligner that "3" is "three", and that "120" is not "128".

Needs the `numba` extra. Run: python examples/word_measure.py
"""

import tempfile
from pathlib import Path

import numba

import fastsim
from fastsim.features import MicroFeatures

NAMES = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


@numba.njit
def number(word: str) -> int:
    """The number that a word stands for, or -1."""
    for value in range(len(NAMES)):
        if word == NAMES[value]:
            return value
    value = 0
    for character in word:
        if not ord("0") <= ord(character) <= ord("9") or value > 10**15:
            return -1
        value = 10 * value + ord(character) - ord("0")
    return value


@numba.njit
def same_number(a: str, b: str) -> float:
    """What to add to the similarity of two words, which runs from about 0 to 5."""
    first = number(a)
    if first < 0 or a == b:
        return 0.0
    second = number(b)
    if second < 0:
        return 0.0
    return 4.0 if first == second else -5.0


TRAINING = [
    ("3 dogs run on the beach.", "Three dogs run on the beach.", 5.0),
    ("She ordered two coffees.", "She ordered 2 coffees.", 5.0),
    ("The shop opens at nine.", "The shop opens at 9.", 5.0),
    ("The hall seats 120 people.", "The hall seats 128 people.", 3.5),
    ("He has four sisters.", "He has five sisters.", 3.0),
    ("The train leaves at 6.", "The train leaves at 8.", 3.0),
    ("A woman slices an onion.", "A woman is cutting bread.", 2.0),
    ("The river froze overnight.", "Taxes are due in April.", 0.0),
]


def main() -> None:
    measure = fastsim.WordMeasure(same_number)
    pairs, gold = [row[:2] for row in TRAINING], [row[2] for row in TRAINING]

    for features in (MicroFeatures(), MicroFeatures(word_measure=measure)):
        rows = features.fit_transform([pairs[0], pairs[4]])
        ratios = rows[:, list(features.get_feature_names_out()).index("aligned_ratio")]
        print(f"aligned: 3 and three {ratios[0]:.2f}, four and five {ratios[1]:.2f}")

    regressor = fastsim.SimilarityRegressor(features=MicroFeatures(word_measure=measure))
    regressor.fit(pairs, gold)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "numbers.fsm")
        regressor.save(path)
        # The file holds the measure's name, not its code.
        model = fastsim.load(path, word_measure=measure)
        print(f"score: {model.score('I saw 7 owls.', 'I saw seven owls.'):.2f}")


if __name__ == "__main__":
    main()
