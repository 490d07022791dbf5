"""The default model: `python -m recipes.default`, after `python -m recipes.teacher`."""
