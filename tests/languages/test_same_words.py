"""`same` deletes rows, so in another language it trusts no translation."""

import pytest

import fastsim
from fastsim._scoring.same import SAME_FROM

DIFFERENT = [
    # negation
    ("Der Zug fährt heute ab.", "Der Zug fährt heute nicht ab."),
    ("Ödeme dün yapıldı.", "Ödeme dün yapılmadı."),
    ("Je ne mange plus de viande.", "Je ne mange jamais de viande."),
    ("Nicht alle Gäste kommen heute.", "Alle Gäste kommen heute nicht."),
    ("会議は明日行われる。", "会議は明日行われない。"),
    # numbers and units
    ("Das Paket wiegt 1,500 kg.", "Das Paket wiegt 1500 kg."),
    ("Tengo dos hijos pequeños.", "Tengo tres hijos pequeños."),
    ("这本书卖100元。", "这本书卖100美元。"),
    ("离这里还有5里。", "离这里还有5英里。"),
    # opposites
    ("Die Mieten sind gestiegen.", "Die Mieten sind gesunken."),
    ("Bitte schalten Sie das Licht ein.", "Bitte schalten Sie das Licht aus."),
    ("Ich möchte die Wohnung mieten.", "Ich möchte die Wohnung vermieten."),
    ("我想买一辆车。", "我想卖一辆车。"),
    # other words with one translation
    ("我哥哥住在北京。", "我弟弟住在北京。"),
    ("Min mormor bor i Malmö.", "Min farmor bor i Malmö."),
    ("Mein Cousin wohnt in Köln.", "Meine Cousine wohnt in Köln."),
    ("Ele comprou a casa ontem.", "Ela comprou a casa ontem."),
    ("Он купил синюю рубашку.", "Он купил голубую рубашку."),
    # endings, accents and roles
    ("Compro el billete en la estación.", "Compró el billete en la estación."),
    ("Das Haus ist schon alt.", "Das Haus ist schön alt."),
    ("Der Hund beißt den Mann.", "Den Hund beißt der Mann."),
    ("猫が犬を追いかけた。", "犬が猫を追いかけた。"),
    ("El tren va de Madrid a Sevilla.", "El tren va de Sevilla a Madrid."),
    # a translation can't stand in for its source
    ("Der Hund schläft im Garten.", "The dog is sleeping in the garden."),
    ("El perro duerme en el jardín.", "O cão dorme no jardim."),
]
SAME = [
    ("Der Zug fährt heute ab.", "der zug  fährt heute ab"),
    ("Die Summe beträgt 1.234,5 Euro.", "Die Summe beträgt 1234,50 Euro."),
    ("Wir haben zwei Kinder im Haus.", "Wir haben 2 Kinder im Haus."),
    ("Mañana voy a comprar un coche nuevo.", "Voy a comprar un coche nuevo mañana."),
    ("Спасибо, заказ уже пришёл!", "Спасибо, заказ уже пришёл."),
    ("我明天去上班。", "我明天去上班"),
]


@pytest.mark.parametrize(("left", "right"), DIFFERENT)
def test_a_changed_word_keeps_two_texts_apart(left, right):
    assert fastsim.same(left, right) == fastsim.same(right, left) < SAME_FROM


@pytest.mark.parametrize(("left", "right"), SAME)
def test_the_same_words_merge(left, right):
    assert fastsim.same(left, right) >= SAME_FROM


def test_dedupe_drops_only_the_copies():
    rows = [text for pair in DIFFERENT for text in pair]
    groups = fastsim.duplicate_groups([*rows, *(f" {row} " for row in rows)])
    assert len(set(groups)) == len(rows) and (groups[: len(rows)] == groups[len(rows) :]).all()


def test_a_foreign_sentence_in_an_english_text_gets_the_same_care():
    english = " ".join(
        f"The shop at number {n} is open on most days of the week." for n in range(9)
    )
    left, right = (f"{english} Min {who} bor i Malmö." for who in ("mormor", "farmor"))
    assert fastsim.same(left, right) < SAME_FROM
