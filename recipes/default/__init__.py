"""The recipe of `default`: `python -m recipes.teacher`, then `python -m recipes.default`."""
