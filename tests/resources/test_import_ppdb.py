import gzip
import math

import pytest

from fastsim._engine.pipeline import Pipeline
from fastsim.resources import import_ppdb

ONE = (
    "[NN] ||| {} ||| {} ||| Abstract=0 RarityPenalty={} p(LHS|e)=1 p(LHS|f)=2 p(e|LHS)=9 "
    "p(e|f)=1.5 p(e|f,LHS)=1 p(f|e)=2.5 p(f|e,LHS)=2 ||| 0-0"
)
TWO = (
    "[NN] ||| {} ||| {} ||| PPDB2.0Score=3.1 -logp(LHS|e1)=1 -logp(LHS|e2)=2 -logp(e1|e2)=1.5 "
    "-logp(e1|e2,LHS)=1 -logp(e2|e1)=2.5 -logp(e2|e1,LHS)=2 MVLSASim=NA RarityPenalty={} "
    "||| 0-0 ||| Equivalence"
)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("rule", [ONE, TWO])
def test_scores_follow_the_cost_and_the_rarity_rule(tmp_path, rule, pack):
    rules = [
        ("couch", "Sofa", 0.05),
        ("sofa", "couch", 0.01),
        ("couch", "settee", 0.13534),
        ("couch", "long seat", 0),
        ("[NN,1]", "couch", 0),
    ]
    (tmp_path / "ppdb").write_bytes(pack("\n".join(rule.format(*row) for row in rules).encode()))
    resource = import_ppdb(tmp_path / "ppdb")
    assert resource.meta["pairs"] == 1
    pipeline = Pipeline(["paraphrase"], resources={"paraphrase": resource})
    score = math.exp(-(7 + 0.3 * 3 + 100 * 0.01) / 40)
    rows = pipeline.features(["couch", "couch"], ["a sofa", "settee"])
    assert rows.ravel() == pytest.approx([score, score * 4 / 5, 0, 0], abs=1 / 510)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("couch\tsofa", r"line 2: expected \[LHS\]"),
        (ONE.format("a", "b", "nan"), "line 2: RarityPenalty must be a number, got 'nan'"),
        (ONE.format("a", "b", 0).replace("p(e|f)=", "q="), r"line 2: the rule has no p\(e\|f\)"),
        (ONE.format("a", "b", 1), "holds no pair"),
    ],
)
def test_a_malformed_file_is_named(tmp_path, line, message):
    (tmp_path / "ppdb.txt").write_text(f"\n{line}\n")
    with pytest.raises(ValueError, match=f"ppdb.txt.*{message}"):
        import_ppdb(tmp_path / "ppdb.txt")
