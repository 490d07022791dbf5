"""Small edits by rule: harmful ones change the meaning, and as many harmless ones keep it."""

from collections import Counter
from typing import NamedTuple

from recipes.matcher.edits import rewrites
from recipes.matcher.edits.tagged import Rewrite, Sentence
from recipes.matcher.edits.word_sets import WORD_SETS, groups

Rule = tuple[str, Rewrite | list[str]]


class Contrast(NamedTuple):
    """A kind of edit, and its part of the edits made."""

    share: int
    rules: list[Rule]


def _sets(name: str) -> Rule:
    return rewrites.from_sets([sum(groups(members), []) for members in WORD_SETS[name]])


def _inserted(name: str) -> list[str]:
    """Templates that put one of a list's words between a pattern's two groups."""
    return [f"{{0}}{word} {{1}}" for (word,) in groups(WORD_SETS["insertions"][name])]


ARGUMENT = "(@NP|@PERSON)"
TRANSITIVE = rf"^{ARGUMENT}(<VBD|VBZ|VBP>|@BE<VBG>|<MD><VB>){ARGUMENT}(?!<VB.*|TO|RP>)"
PASSIVE = rf"^{ARGUMENT}(@BE)(<VBN>){{by}}{ARGUMENT}"
CLAUSE = r"((?:@NP|<PRP>)<VB.*|MD>(?:(?!<,>)@ANY)+?)"
COMPARATIVE = r"({more|less}<JJ|RB>|<JJR|RBR>)"
NUMBER = r"(<CD>|{\d[\d,.]*\w*})"

CHANGING = {
    "negation_added": Contrast(5, [
        (r"(?!^)(@AUX)(?!<PRP>)", rewrites.negate_auxiliary),
        (r"^({is|are|can|should|does|do|did|will})(?=<PRP>)(@ANY)", ["{0}{1}not"]),
        (r"(<NN.*|PRP>)(<VBD|VBZ|VBP>)", rewrites.negate_verb),
        (r"^({please}?)(<VB>)(?=<DT|PRP\$>)", ["{0}don't {1}", "{0}do not {1}", "{0}never {1}"]),
        (r"({there}@BE){a|an|some|many}", ["{0}no"]),
        (r"({has|have|had|found|made|needs?|showed}){a|an|some}(?!{lot|few})", ["{0}no"]),
        (r"{someone|somebody|everyone|everybody}", ["nobody", "no one"]),
        (r"{something|everything}", ["nothing"]),
        (r"{with}(?={a|an})", ["without"]),
        (r"({decided|told|asked|agreed|chose|try|best|how|important})({to})", ["{0}not {1}"]),
    ]),
    "negation_removed": Contrast(3, [
        (r"({do|does|did})@NOT(<VB>)", rewrites.affirm_verb),
        (r"(?!{do|does|did})(<MD|VB.*>)@NOT", rewrites.full_form),
        (r"{never}", ["", "always"]),
        (r"{cannot}", ["can"]),
        (r"{no}{longer}", ["still"]),
        (r"{no}(?=<JJ>?<NNS?>)(?!{one})", ["some"]),
        (r"{without}(?!<VBG>)", ["with"]),
        (r"{nobody}|{no}{one}", ["somebody", "everyone"]),
        (r"{nothing}", ["something"]),
    ]),
    "antonym": Contrast(8, [
        (r"(<JJ.*|RB|VB.*>)", rewrites.from_table("antonym")),
        (r"(<JJ.*|NNS?|VB.*>)", rewrites.from_table("antonym")),
        rewrites.from_sets(groups(WORD_SETS["opposites"])),
        (r"({turn\w*|switch\w*}){on}", ["{0}off"]),
        (r"({turn\w*|switch\w*}){off}", ["{0}on"]),
    ]),
    "number": Contrast(5, [(NUMBER, rewrites.change_number)]),
    "unit": Contrast(1, [_sets("units")]),
    "roles": Contrast(5, [
        (rf"^{ARGUMENT}((?!@BE)<VBD|VBZ|VBP><IN|TO>?|<MD><VB>|@BE<VBG><IN|TO>?){ARGUMENT}",
         rewrites.swap_roles),
        (rf"^{ARGUMENT}(@BE<VBN>{{by}}){ARGUMENT}", rewrites.swap_roles),
        (rf"^{ARGUMENT}(<VBD|VBZ>@NP{{to|from|for}}){ARGUMENT}", rewrites.swap_roles),
    ]),
    "reversed_passive": Contrast(1, [(TRANSITIVE, rewrites.reversed_passive)]),
    "direction": Contrast(4, [
        (r"({from})(@NP|<CD>)({to|into})(@NP|<CD>)",
         ["{0}{3}{2}{1}", "{0}{3}{2}{1}", "{2}{1}{0}{3}"]),
        (rf"^{ARGUMENT}(<VB.*>@ANY{{1,3}}{{than}}){ARGUMENT}", rewrites.swap_roles),
        (r"(@NP)({into|before|after|behind|above|under|over}|{instead}{of}|{rather}{than})(@NP)",
         ["{2}{1}{0}"]),
        (r"({convert\w*|translat\w*|replac\w*|prefer\w*})(@NP)({to|with})(@NP)", ["{0}{3}{2}{1}"]),
        (rf"^{CLAUSE}({{because|before|after}}){CLAUSE}@END", ["{2}{1}{0}"]),
    ]),
    "preposition": Contrast(3, [
        (r"{to}(?=@NP|@PERSON)", ["from"]),
        (r"{from}(?=@NP|@PERSON)", ["to"]),
        (r"{into}", ["out of", "from"]),
        (r"{for}(?=<DT>)", ["against"]),
    ]),
    "exchange": Contrast(7, [
        (r"(<NNS?|NNP>+)((?:(?!{of|as|like|versus|vs})<IN|TO>)<DT|PRP\$>?)(<NNS?|NNP>+)(?!<NN.*>)",
         ["{2}{1}{0}"]),
        (r"(<NNS?|NNP>+)((?!@BE)<VBD|VBZ|VBP|VBG><IN|TO>?<DT>?)(<NNS?|NNP>+)(?!<NN.*>)",
         ["{2}{1}{0}"]),
        (r"(<NNP>+)((?:(?!<NNP|CC|,>)@ANY){2,9})(<NNP>+)(?!<NNP>)", ["{2}{1}{0}"]),
        (r"(<CD>)((?:(?!<CD>)@ANY)*?<NNS?|IN|TO>(?:(?!<CD>)@ANY){0,6})(<CD>)", ["{2}{1}{0}"]),
        (r"(<JJ>)(<NNS?>(?:(?!<JJ>)@ANY){1,5})(<JJ>)(?=<NNS?>)", ["{2}{1}{0}"]),
        (r"(?<!\|NN )(<NN>)(<NN>)(?!<NN.*>)", ["{1}{0}"]),
        (r"(<CD>)(<JJ>?<NNS?>{and|or|,})(<CD>)(?=<JJ>?<NNS?>)", ["{2}{1}{0}"]),
        (r"(<NNS?>)({of}<DT>?)(<NNS?>)(?!<NN.*>)", ["{2}{1}{0}"]),
        (r"(<NNS?>)(<IN|TO|VB.*>(?:(?!<CC|,>)@ANY){1,6})(<NNS?>)(?!<NN.*>)", ["{2}{1}{0}"]),
    ]),
    "small_word": Contrast(3, [_sets("small_alternatives")]),
    "name": Contrast(3, [_sets("alternatives")]),
    "keyword": Contrast(4, [(r"(<NNS?>)", rewrites.from_table("sibling"))]),
}  # fmt: skip

KEEPING = {
    "insertion": Contrast(3, [
        (r"(?!^)(@AUX)(?=<JJ|VB.*|DT>)()", _inserted("after_auxiliary")),
        (r"(<NN.*|PRP>)(<VBD>)(?<!was\|VBD )(?<!were\|VBD )", _inserted("before_verb")),
        (r"(@BE)(<JJ>)", _inserted("before_adjective")),
        (r"(?={[.?!]}$)(?!^)()()", _inserted("at_end")),
    ]),
    "courtesy": Contrast(2, [
        (r"^(?=<PRP|DT|WRB|WP>)()()", _inserted("at_start")),
        (r"^(?=<VB><DT|PRP\$>)", ["please", "kindly", "be sure to", "don't forget to"]),
        (r"^{please}", [""]),
        (r"({[.?!]})$", ["{0} Thanks .", "{0} Thank you !"]),
    ]),
    "deletion": Contrast(2, [
        (r"{very|really|just|quite|actually|simply}(?!<,>)", [""]),
        (r"({said|think|believe|know|says}){that}(?=<PRP|DT>)", ["{0}"]),
    ]),
    "contraction": Contrast(2, [
        (r"(<MD|VB.*>){n't}(?!<PRP>)",
         lambda sentence, word: rewrites.full_form(sentence, word) + " not"),
        (r"({is|are|was|were|do|does|did|has|have|could|should|would}){not}", ["{0}n't"]),
        (r"({'m|'re|'ll|'ve})", rewrites.full_form),
        (r"({it|he|she|that|what|there}){is}", ["{0}'s"]),
        (r"({we|you|they}){are}", ["{0}'re"]),
        (r"{cannot}", ["can't"]),
    ]),
    "negation_reworded": Contrast(2, [
        (r"({do|does|did})@NOT(<VB>)", rewrites.negate_by_failing),
        (r"({there}@BE){no}", ["{0}n't any", "{0}not any"]),
        (r"{has}{no}", ["doesn't have any", "lacks"]),
        (r"{have}{no}", ["don't have any", "lack"]),
        (r"({I}){ca}{n't}", ["{0}am unable to", "{0}am not able to"]),
        (r"({you|we|they}){ca}{n't}", ["{0}are unable to"]),
        (r"{unable}{to}", ["not able to"]),
        (r"{without}(?=<NNS?>)", ["with no"]),
        (r"(@BE)@NOT(<JJ>)", rewrites.antonym_for_negation),
    ]),
    "number_respelt": Contrast(5, [(NUMBER, rewrites.respell_number)]),
    "voice": Contrast(4, [
        (TRANSITIVE, rewrites.passive),
        (PASSIVE, rewrites.active),
    ]),
    "converse": Contrast(2, [
        (rf"^{ARGUMENT}(<VB.*>+){COMPARATIVE}{{than}}{ARGUMENT}", rewrites.converse_comparison),
        (r"({from}@NP)({to}@NP)", ["{1}{0}"]),
        (rf"^{CLAUSE}{{before}}{CLAUSE}@END", ["{1}after {0}"]),
        (rf"^{CLAUSE}{{because}}{CLAUSE}@END", ["{1}, so {0}"]),
        (r"^(@NP)({met|married|resembles}|@BE{next|similar|close}{to})(@NP)", rewrites.swap_roles),
        (r"({gave|sent|showed|offered|sold|lent|handed})(@NP){to}(@NP)", ["{0}{2}{1}"]),
        (r"{the}(<NN>){of}({the}<NN>)(?!<NN.*>)", ["{1}'s {0}"]),
    ]),
    "moved_phrase": Contrast(4, [
        (r"^((?:@NP|<PRP>)<VB.*|MD>@ANY+?<NN.*|RB>)({in|on|at|during|after|before}@NP)@END",
         ["{1}, {0}"]),
        (rf"^{CLAUSE}({{because|if|when|after|before|although|while}}){CLAUSE}@END",
         ["{1}{2}, {0}"]),
        (r"^({in|on|at|during|after|before|if|when|last|although}@ANY+?)<,>(@ANY+?)@END",
         ["{1}{0}"]),
    ]),
    "conjuncts": Contrast(2, [
        (r"(<NNP>+|<NNS?>)({and|or})(<NNP>+|<NNS?>)(?!<NN.*>)", ["{2}{1}{0}"]),
        (r"(<JJ>)({and|or})(<JJ>)", ["{2}{1}{0}"]),
        (r"(<DT><NNS?>)({and|or})(<DT><NNS?>)(?!<NN.*>)", ["{2}{1}{0}"]),
    ]),
    "list": Contrast(2, [
        (r"(<NNS?|NNP|JJ>+)<,>(<NNS?|NNP|JJ>+)(<,>?{and|or})(<NNS?|NNP|JJ>+)(?!<NN.*>)",
         ["{3}, {0}{2}{1}", "{1}, {3}{2}{0}", "{3}, {1}{2}{0}", "{1}, {0}{2}{3}"]),
        (r"(<CD><JJ>?<NNS?>)({and|or})(<CD><JJ>?<NNS?>)(?!<NN.*|IN>)", ["{2}{1}{0}"]),
        (r"(<DT>?<JJ><NNS?>)({and|or})(<DT>?<JJ><NNS?>)(?!<NN.*>)", ["{2}{1}{0}"]),
        (rf"^{CLAUSE}(<,>?{{and}}){CLAUSE}@END", ["{2}{1}{0}"]),
    ]),
    "moved_adjunct": Contrast(3, [
        (r"({in|on|at|for|with|to|from}(?:@NP|<CD>))({in|on|at|during|by|from}(?:@NP|<CD>))@END",
         ["{1}{0}"]),
        (r"^(@ANY{3,}?)"
         r"({today|yesterday|tomorrow|now|tonight|please}|{last|next|this|every}<NN.*>)@END",
         ["{1}, {0}", "{1}{0}"]),
        (r"(<VB.*>)({up|off|out|down|on})(<DT|PRP\$><NNS?>)@END", ["{0}{2}{1}"]),
        (r"(?<=\|DT )(<NN>)(<NNS?>)(?!<NN.*>|{of})", ["{1}of the {0}", "{1}for {0}"]),
        (r"(<NNP>+){'s}(<JJ>?<NNS?>)(?!<NN.*>)", ["the {1}of {0}"]),
        (r"^(@ANY{3,}?)<,>((?:@NP|<PRP>){said|says})@END", ["{1}{0}", "{1}that {0}"]),
    ]),
    "synonym": Contrast(5, [
        (r"(?!@AUX|{do|does|did|has|have|had|be|been})(<JJ.*|RB|VB.*|NNS?>)",
         rewrites.from_table("synonym")),
        rewrites.from_sets(groups(WORD_SETS["equivalents"])),
    ]),
}  # fmt: skip


def contrast(sentence: Sentence, kinds: dict[str, Contrast], made: Counter[str]) -> tuple[str, str]:
    """An edit's kind and text, or two empty strings. The kind furthest behind is tried first."""
    for name in sorted(kinds, key=lambda name: made[name] / kinds[name].share):
        if sentence.is_negated and name == "negation_added":
            continue
        rules = kinds[name].rules
        for pattern, rewrite in sentence.rng.sample(rules, len(rules)):
            edited = sentence.edit(pattern, rewrite)
            if edited and edited != sentence.text:
                made[name] += 1
                return name, edited
    return "", ""
