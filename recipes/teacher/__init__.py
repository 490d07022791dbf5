"""Model-labelled pairs for distilling `default`: `python -m recipes.teacher`, on a CUDA machine."""
