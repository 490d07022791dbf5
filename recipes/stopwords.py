"""Builds fastsim/data/stopwords.fsr: English function words. Negations are not among them."""

from fastsim.resources._stopwords import stopwords_resource
from recipes.paths import BUNDLED

WORDS = """
a an the this that these those some any each every such another other both either all
i me my myself we us our ours ourselves you your yours yourself yourselves he him his himself
she her hers herself it its itself they them their theirs themselves one someone something
am is are was were be been being have has had having do does did doing
will would shall should can could may might must ca wo 's 're 've 'll 'd 'm
and or but so yet if then than as because while although though whether
of at by for with about into onto through during to from in on upon within
who whom whose which what when where why how there here
also just very too quite rather only even own same more most much
"""

if __name__ == "__main__":
    stopwords_resource(WORDS.split()).save(BUNDLED / "stopwords.fsr")
