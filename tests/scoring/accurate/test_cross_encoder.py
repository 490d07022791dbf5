import numpy as np

from fastsim._scoring.accurate.cross_encoder import CONTRADICTION, ENTAILMENT, NEUTRAL

PAIRS = [
    ("A tall woman is playing the violin in a park.", "Someone is making music."),
    ("The shop opens on Sundays.", "The shop is always closed on Sundays."),
]
#: What `transformers` gives for those pairs, in float32 and in both directions.
REFERENCE = [[[-5.1, 3.5, 0.6], [-2.6, -2.8, 5.5]], [[6.8, -3.9, -2.4], [6.3, -3.1, -3.2]]]


def test_the_graph_computes_the_published_model(model):
    logits = model._transformers._cross_encoder.logits(PAIRS, 1)
    np.testing.assert_allclose(logits, REFERENCE, atol=0.6)
    assert logits.argmax(axis=2).tolist() == [[ENTAILMENT, NEUTRAL], [CONTRADICTION] * 2]


def test_a_batch_changes_no_answer(model):
    reader = model._transformers._cross_encoder
    pairs = [(f"The {colour} door is open.", "It is shut.") for colour in ("red", "blue", "green")]
    np.testing.assert_array_equal(reader.logits(pairs, 2)[1], reader.logits(pairs[1:2], 1)[0])


def test_it_reads_a_pair_whole_or_not_at_all(model):
    reader, longest = model._transformers._cross_encoder, ("cat " * 62, "dog " * 63)
    assert reader.can_read(*longest) and np.isfinite(reader.logits([longest], 1)).all()
    assert not reader.can_read("cat " * 63, "dog " * 63)
    assert not reader.can_read("x7" * 400_000, "dog")
