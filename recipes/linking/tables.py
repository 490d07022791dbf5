"""Pairs of made-up tables whose true links are known, with the faults of real ones."""

import datetime
import random
import string
from typing import NamedTuple

from recipes.linking.entities import Entity, World

_SHORT = {
    **{"street": "st", "road": "rd", "avenue": "ave", "boulevard": "blvd", "drive": "dr"},
    **{"incorporated": "inc.", "limited": "ltd", "company": "co", "corporation": "corp"},
    **{"journal": "j.", "lane": "ln"},
}


class Case(NamedTuple):
    """`copies` are the most rows that one entity has on the left and on the right, and `copied` the
    share of entities that may have more than one."""

    domain: str
    size: int = 400
    overlap: float = 0.6
    noise: float = 0.5
    copies: tuple[int, int] = (1, 1)
    copied: float = 1.0
    relatives: float = 0.35
    misplaced: float = 0.0
    columns: int = 9
    seed: int = 0


class Tables(NamedTuple):
    left: dict[str, list[str]]
    right: dict[str, list[str]]
    left_entities: list[int]
    right_entities: list[int]

    def links(self) -> set[tuple[int, int]]:
        rows: dict[int, list[int]] = {}
        for j, entity in enumerate(self.right_entities):
            rows.setdefault(entity, []).append(j)
        return {(i, j) for i, entity in enumerate(self.left_entities) for j in rows.get(entity, [])}


def make_tables(case: Case) -> Tables:
    """Each side has `size` entities, of which the share `overlap` are on both."""
    rng = random.Random(repr(case))
    world, shared = World(rng, case.size), round(case.size * case.overlap)
    entities: list[Entity] = []
    while len(entities) < 2 * case.size - shared:
        relative = rng.choice(entities) if entities and rng.random() < case.relatives else None
        entities.append(world.maker(case.domain)(relative))
    rng.shuffle(entities)
    sides, owners = [], []
    for side, start in enumerate((0, case.size - shared)):
        held = []
        for entity in range(start, start + case.size):
            held += [entity] * rng.randint(
                1, case.copies[side] if rng.random() < case.copied else 1
            )
        rng.shuffle(held)
        noise = case.noise * (1 if side else 0.3)
        rows = [_written(entities[n], world, noise, side, case) for n in held]
        sides.append({key: [row[key] for row in rows] for key in rows[0]})
        owners.append(held)
    return Tables(*sides, *owners)


def f1(found: set[tuple[int, int]], true: set[tuple[int, int]]) -> float:
    return 2 * len(found & true) / (len(found) + len(true)) if found or true else 1.0


def _written(entity: Entity, world: World, noise: float, side: int, case: Case) -> Entity:
    rng = world.rng
    keys = list(entity)[: case.columns]
    if "address" in entity and rng.random() < 0.15 * noise:  # it has moved
        other = world.maker(case.domain)(None)
        entity = entity | {key: other[key] for key in rng.choice([["address", "zip"], ["phone"]])}
    row = {key: _cell(key, entity[key], world, noise, side) for key in keys}
    if side and "brand" in row and rng.random() < noise:
        row["title"] = " ".join(dict.fromkeys(f"{row['brand']} {row['title']}".split()))
        row["brand"] = ""
    for key in keys[1:]:
        if rng.random() < noise * (0.6 if key in ("price", "description", "year") else 0.2):
            row[key] = ""
        elif rng.random() < case.misplaced:
            row[keys[0]], row[key] = rng.choice(
                [(f"{row[keys[0]]} {row[key]}", "")] * 3 + [(row[key], row[keys[0]])]
            )
    return row


def _cell(key: str, value: str, world: World, noise: float, side: int) -> str:
    rng = world.rng
    is_hit = rng.random() < noise
    if key in ("price", "staff"):
        amount = float(value) * rng.lognormvariate(0, 0.2 * is_hit)
        return f"{amount:.0f}" if key == "staff" else f"${amount:,.2f}" if side else f"{amount:.2f}"
    if key == "latitude":
        return f"{float(value) + rng.gauss(0, 0.0005 * is_hit):.4f}"
    if key == "born":
        date = datetime.date.fromisoformat(value)
        date += datetime.timedelta(rng.choice([1, 10, 365]) * (is_hit and rng.random() < 0.2))
        return f"{date:%d/%m/%Y}" if side else str(date)
    if key in ("phone", "zip", "year"):
        if is_hit and rng.random() < 0.15:
            value = value[:-1] + rng.choice(string.digits)
        return f"+1 ({value[:3]}) {value[4:]}" if side and key == "phone" else value
    if key == "category" and is_hit:
        return rng.choice([world.label(), f"{value} {world.trait()}"])
    if key == "description" and side:
        return " ".join(word for word in value.split() if rng.random() < 0.15) + f" {world.term(4)}"
    if key == "authors" and is_hit:
        names = [f"{name[0]} {name.split()[1]}" for name in value.split(", ")]
        value = ", ".join(rng.sample(names, len(names))[: rng.randint(2, 4)])
    if key == "first" and is_hit and rng.random() < 0.3:
        return rng.choice([value[0], value[:3]])
    return _reworded(value, world, noise, is_title=key in ("title", "name"))


def _reworded(value: str, world: World, noise: float, is_title: bool) -> str:
    rng, words = world.rng, []
    for word in value.split():
        draw = rng.random() / max(noise, 1e-9)
        if word in _SHORT and draw < 1:
            word = rng.choice([_SHORT[word], _SHORT[word], ""])
        elif not word.isalpha() and draw < 0.7:
            word = rng.choice(
                [word.replace("-", ""), word.replace("-", " "), word + "a" * is_title]
            )
        elif draw < 0.15 and len(word) > 2:
            at, letter = rng.randrange(len(word) - 1), rng.choice(string.ascii_lowercase)
            middle = rng.choice([letter + word[at + 1], word[at + 1], word[at + 1] + word[at]])
            word = word[:at] + middle + word[at + 2 :]
        elif is_title and draw < 0.35 and words:
            word = rng.choice(["", "", word[:4], world.trait()])
        words.append(word)
    while is_title and rng.random() < 0.5 * noise:
        extra = rng.choice([world.trait(), world.label(), world.term(), str(rng.randrange(10**5))])
        words.insert(rng.choice([0, len(words), len(words)]), extra)
    return " ".join(filter(None, words))
