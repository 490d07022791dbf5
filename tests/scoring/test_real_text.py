"""`default` on the text that people have. Each pair of fillings goes into a few sentences."""

import datetime
import re

import numpy as np
import pytest

import fastsim

FRAMES = {
    "quality": ["The booking is {}.", "Our records say that this item is {} at the moment."],
    "action": ["How do I {} the channel?", "Please {} the folder before you leave."],
    "thing": ["{}", "The report mentions {} twice.", "We talked about {} at the weekly meeting."],
    "amount": ["It came to {} in all.", "The label on the second box says {}."],
    "moment": ["The deadline is {}.", "We agreed on {} for the next visit to the site."],
    "whole": ["{}"],
}
DIFFERENT = {
    "quality": "transferable|nontransferable; valid|invalid; verified|unverified; "
    "synchronous|asynchronous; overbooked|underbooked; sortable|unsortable; vetted|pre-vetted",
    "action": "pin|unpin; encrypt|decrypt; upload|download; archive|unarchive; connect|disconnect",
    "thing": "hyperglycemia|hypoglycemia; microeconomics|macroeconomics; C|C++; F|F#; "
    "vitamin B|vitamin K; AB-1042|AB-1043; Node 18.2|Node 18.20; dessert|desert; manager|manger; "
    "Austria|Australia; error 404|error 403",
    "amount": "20 mg|20 ml; 20 mg|20 mcg; €25|$25; 1.5 litres|15 litres; 4%|40%; 8 GB|8 MB; "
    "-5 degrees|5 degrees; 3/4|4/3; 5 mg|5 units",
    "moment": "03/07/2024|07/03/2024; 9 am|9 pm; Monday|Tuesday; 2026-03-15|2026-03-16; "
    "03/07/2024|3 July 2024",
    "whole": "if count >= limit|if count <= limit; x = a + b|x = a - b; See you :)|See you :(; "
    "Book a flight to Lisbon.|Book a flight from Lisbon.; "
    "Replace butter with oil.|Replace oil with butter.; "
    "Noise causes headaches.|Headaches cause noise.; Convert PDF to Word|Convert Word to PDF; "
    "The auditor called the clerk.|The auditor was called by the clerk.; "
    "Mary lives in Rome and John lives in Oslo.|Mary lives in Oslo and John lives in Rome.; "
    "Fever: yes. Cough: no. Rash: no.|Fever: yes. Cough: no. Rash: yes.; "
    "Reduce the dose by 10 mg.|Reduce the dose to 10 mg.; She almost won.|She won.; "
    "Use a 5 mΩ resistor.|Use a 5 MΩ resistor.; Tighten to 10 Nm.|Tighten to 10 nm.; "
    "x = -y|x = y; return -total|return total; y = x ** 2|y = x * 2; ls -r|ls -R; "
    "Net income was ($1,200).|Net income was $1,200.; Shut on Sat.|Shut on Sun.; "
    "It was made by Sun in 1995.|It was made by Sunday in 1995.; "
    "Change **-5%**|Change **5%**; x^-1|x^1; y = -2x|y = 2x; Change -USD 50|Change USD 50; "
    "Balance 250.00-|Balance 250.00; Rated AA- last year|Rated AA last year; "
    "(8 - 2) / 3|8 - 2 / 3; WHERE (paid OR free) AND active|WHERE paid OR (free AND active); "
    "Login failed for jsmith|Login failed for asmith; rm -rf ./build|rm -rf /build; "
    "> 5 years of experience|5 years of experience; git push --force|git push; "
    "Reverse the list [3, 1, 2]|Reverse the list [1, 2, 3]",
}
SAME = {
    "quality": "non-transferable|nontransferable; unreadable|not readable; cancelled|canceled",
    "thing": "ｐａｒｋｉｎｇ|parking; the ﬁnal oﬀer|the final offer; **Lyon**|Lyon; "
    "\x1b[1;31mLyon\x1b[0m|Lyon; "
    "salt &amp; pepper|salt & pepper; in\u00adsur\u00adance|insurance; the café|the cafe; "
    "getUserName|get user name; the pacakge|the package; WH-1000XM4|WH1000XM4",
    "amount": "25k|25,000; 2 kg|2000 g; 90 minutes|1.5 hours; $3M|3 million dollars; "
    "30%|30 percent; 1/2 cup|0.5 cups; 1,5 kg|1.5 kg; 30 000|30,000",
    "moment": "17:30|5:30 pm; 2026-03-15|March 15, 2026; noon|12:00; Tue|Tuesday; "
    "Mon, 5 Jan 2026|Monday, 5 January 2026",
    "whole": "The cat chased the mouse.|The mouse was chased by the cat.; "
    "We sell tea, coffee and juice.|We sell juice, tea and coffee.; "
    "On Friday we visit the museum.|We visit the museum on Friday.; "
    "Open Mon to Sat.|Open Monday to Saturday.; Read Part III.|Read Part 3.; "
    "Henry VIII was king.|henry viii was king.; Closed Sat.|Closed on Sat.; "
    "The Sun may explode.|The sun may explode.; "
    "What is 3 × 4?|What is 3 * 4?; (8 - 2) / 3|(8-2)/3; Due by Wed.|Due by Wednesday.; "
    "Fly from Rome to Oslo.|Fly to Oslo from Rome.; "
    "Mary lives in Rome and John lives in Oslo.|John lives in Oslo and Mary lives in Rome.",
}
# Known weaknesses of the score. `same` keeps the different ones apart.
MISSED = {
    "manager|manger",
    "Rated AA- last year|Rated AA last year",
    "getUserName|get user name",
    "Closed Sat.|Closed on Sat.",
}
NOTICE = (
    "Our office opens at nine and closes at five. Visitors must sign in at the desk, and wear a "
    "badge at all times. Parking costs $4 an hour, and the garage is behind the building. The "
    "canteen serves hot meals until two. Lost items are kept for a month."
)
REWRITE = (
    "The office is open from nine to five. All visitors have to sign in at the desk and always "
    "wear a badge. The garage is behind the building, and parking is $4 an hour. Hot meals are "
    "served in the canteen until two. We keep lost items for a month."
)
PROMPT = (
    "You are a careful assistant. Answer briefly, use plain words, and say so when you do not "
    "know. Never invent sources or quote people who do not exist. If a question is unclear, ask "
    "what was meant before you answer it. Keep each paragraph short, and give the most useful "
    "point first. Prefer examples to rules, and numbers to adjectives. Do not repeat the question, "
    "apologise for being a machine, or add advice that nobody asked for."
)


def cases(table):
    return [
        (kind, pair) for kind, listing in table.items() for pair in re.split("(?<!&amp); ", listing)
    ]


def scores_of(kind, pair):
    return fastsim.score(
        *([frame.format(side) for frame in FRAMES[kind]] for side in pair.split("|"))
    )


def test_a_small_change_of_meaning_scores_under_4():
    assert {case[1] for case in cases(DIFFERENT) if scores_of(*case).max() >= 4} <= MISSED


def test_no_small_change_of_meaning_is_the_same():
    pairs = [
        [frame.format(side) for side in pair.split("|")]
        for kind, pair in cases(DIFFERENT)
        for frame in FRAMES[kind]
    ]
    assert [pair for pair in pairs if fastsim.same(*pair) >= 0.5] == []


def test_another_way_to_write_it_scores_4_or_more():
    assert {case[1] for case in cases(SAME) if scores_of(*case).min() < 4} <= MISSED


@pytest.mark.parametrize("around", ["", PROMPT])
@pytest.mark.parametrize(
    "change", [("$4", "$6"), ("must", "need not"), ("a month", "a week"), ("hot", "cold")]
)
def test_one_changed_fact_is_under_4_and_under_a_rewrite(change, around):
    text, changed, rewritten = (f"{around} {t}" for t in (NOTICE, NOTICE.replace(*change), REWRITE))
    assert fastsim.same(text, changed) < 0.5 and fastsim.score(text, rewritten) >= 4
    if around and change[0] == "must":
        pytest.xfail("the score misses a changed modal in a long text")
    assert fastsim.score(text, changed) < 4


def test_a_shared_prompt_does_not_drown_the_question():
    asked = ["Why do leaves fall?", "How do tides work?", "Where is Peru?", "Where is Chile?"]
    texts = [f"{PROMPT} {question}" for question in asked]
    assert fastsim.cdist(texts, texts)[~np.eye(len(texts), dtype=bool)].max() < 4


def test_a_year_of_log_lines_has_no_duplicate():
    days = [datetime.date(2025, 1, 1) + datetime.timedelta(n) for n in range(365)]
    lines = [f"{day} INFO nightly backup finished without errors" for day in days]
    assert len(set(fastsim.duplicate_groups(lines))) == len(lines)


@pytest.mark.parametrize("name", ["default", "fast"])
def test_only_equal_texts_score_5(name):
    others = ["the ﬁle is here", "The file is here", "the file is here.", "the *file* is here"]
    scores = fastsim.score("the file is here", others, model=name)
    assert scores[0] == 5 and scores[1:].min() > 4.5 and scores[1:].round(4).max() < 5
    assert fastsim.top_k(["the file is here"], others[::-1], k=1, model=name)[0].tolist() == [[3]]


@pytest.mark.parametrize(
    ("left", "right", "kind"),
    [
        ("Take 20 mg at night.", "Take 20 ml at night.", "unit"),
        ("The lease ends on 2026-03-15.", "The lease ends on 2026-04-15.", "date"),
        ("Order AB-1042 has shipped.", "Order AB-1043 has shipped.", "code"),
        ("Book a flight to Lisbon.", "Book a flight from Lisbon.", "direction"),
    ],
)
def test_explain_names_the_conflict(left, right, kind):
    assert [conflict.kind for conflict in fastsim.explain(left, right).conflicts] == [kind]
