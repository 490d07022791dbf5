"""The training pairs: labelled by people, by the bundled models, or by the rule that made them."""
