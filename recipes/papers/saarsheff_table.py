"""Prints SAARSHEFF's Table 1 beside ours: `python -m recipes.papers.saarsheff_table`."""

from recipes.papers.report import correlations, figure, print_table

COLUMNS = ("answer-answer", "headlines", "plagiarism", "postediting", "question-question", "All")

# The published figures (Tan et al. 2016).
SYSTEMS = {
    "saarsheff-linear": (0.31539, 0.76551, 0.82063, 0.83329, 0.73987, 0.68923),
    "saarsheff-boosted": (0.37717, 0.77183, 0.81529, 0.84528, 0.66825, 0.69259),
    "saarsheff-xgboost": (0.47716, 0.78848, 0.83212, 0.84960, 0.69815, 0.72693),
}
ALL_TEAMS = {
    "Median of all teams": (0.48018, 0.76439, 0.78949, 0.81241, 0.57140, 0.68923),
    "Best of all teams": (0.69235, 0.82749, 0.84138, 0.86690, 0.74705, 0.77807),
}


def main() -> None:
    rows = []
    for name, published in SYSTEMS.items():
        ours = correlations(name, 2016)
        rows.append([f"`{name}`", *(figure(ours[column]) for column in COLUMNS)])
        rows.append(["Paper", *map(figure, published)])
    rows += [[name, *map(figure, published)] for name, published in ALL_TEAMS.items()]
    print_table("SAARSHEFF's Table 1: Pearson on 2016", ["Model", *COLUMNS], rows)


if __name__ == "__main__":
    main()
