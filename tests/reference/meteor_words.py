"""Twin of csrc/metrics/meteor/normalizer.cpp: METEOR 1.5's English `-norm`, as substitutions."""

import re

LETTER = "A-Za-zÀ-ÖØ-öø-žЀ-ԧᴀ-ᵿꙀ-ꙮ꙾-ꚗ"
ALNUM = LETTER + "0-9"
SPACE = " \t\n\v\f\r\u00a0\u2000-\u200a\u202f\u205f\u3000"
ABBREVIATIONS = """A B C D E F G H I J K L M N O P Q R S T U V W X Y Z Adj Adm Adv Asst Bart Bldg
Brig Bros Capt Cmdr Col Comdr Con Corp Cpl DR Dr Drs Ens Gen Gov Hon Hr Hosp Insp Lt MM MR MRS MS
Maj Messrs Mlle Mme Mr Mrs Ms Msgr Op Ord Pfc Ph Prof Pvt Rep Reps Res Rev Rt Sen Sens Sfc Sgt Sr
St Supt Surg v vs rev Nos Nr"""
BEFORE_NUMBERS = {"No", "Art", "pp"}
DOT = "\ue000"  # stands for each dot of an ellipsis while the other dots are handled

RULES = [
    (f"([^{ALNUM} .'`,‘’-])", r" \1 "),
    (r"\.{2,}", lambda dots: f" {DOT * len(dots[0])} "),
    ("([^0-9]),([^0-9])", r"\1 , \2"),
    ("([0-9]),([^0-9])", r"\1 , \2"),
    ("([^0-9]),([0-9])", r"\1 , \2"),
    ("[`‘’]", "'"),
    ("[“”]|''", ' " '),
    ("–", "-"),
    ("--", "-"),
    (f"([{ALNUM}.])-([{ALNUM}])", r"\1 \2"),
    (f"([^{LETTER}])'([^{LETTER}])", r"\1 ' \2"),
    (f"([^{ALNUM}])'([{LETTER}])", r"\1 ' \2"),
    (f"([{LETTER}])'([^{LETTER}])", r"\1 ' \2"),
    (f"([{LETTER}])'([{LETTER}])", r"\1 '\2"),
    ("([0-9])'(s)", r"\1 '\2"),
]


def meteor_words(text):
    text = re.sub(f"[{SPACE}]", " ", f" {text} ")
    for pattern, replacement in RULES:
        text = re.sub(pattern, replacement, text)
    pieces = [piece for piece in text.split(" ") if piece]
    words = []
    for piece, following in zip(pieces, [*pieces[1:], " "], strict=False):
        words += resolve_full_stop(piece, following[0])
    return [word.replace(DOT, ".").lower() for word in words]


def resolve_full_stop(piece, next_character):
    body = piece[:-1]
    if not body or not piece.endswith("."):
        return [piece]
    if "." in body and re.search(f"[{LETTER}]", body):
        return [body.replace(".", "")]
    if body in ABBREVIATIONS.split() or "a" <= next_character <= "z":
        return [piece]
    if body in BEFORE_NUMBERS and "0" <= next_character <= "9":
        return [piece]
    return [body, "."]
