"""What the model knows of words besides their records: lemmas, rare words and relations."""
