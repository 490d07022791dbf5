"""Made-up people, companies, places, products and papers, each with relatives that look like it."""

import itertools
import random
from collections.abc import Callable

Entity = dict[str, str]

_SYLLABLES = [
    start + vowel + end
    for start in "b br c ch d f g gr h j k l m n p r s sh st t v w".split()
    for vowel in "a e i o u".split()
    for end in ("", "", "n", "r", "l", "s")
]


_EDITIONS = ("refill", "junior", "deluxe")


class Words:
    """Invented words, of which a few are common and most are rare."""

    def __init__(
        self, rng: random.Random, count: int, syllables: tuple[int, ...] = (2, 2, 3)
    ) -> None:
        self.rng = rng
        self.words = [
            "".join(rng.choices(_SYLLABLES, k=rng.choice(syllables))) for _ in range(count)
        ]
        self.weights = list(itertools.accumulate(1 / (rank + 4) for rank in range(count)))

    def __call__(self, count: int = 1) -> str:
        return " ".join(self.rng.choices(self.words, cum_weights=self.weights, k=count))


class World:
    """Each maker takes a relative or None: a housemate, a branch, a sister product, a sequel."""

    def __init__(self, rng: random.Random, size: int) -> None:
        self.rng = rng
        self.first, self.last = Words(rng, 300 + size // 30), Words(rng, 1000 + size // 2)
        self.street, self.city = Words(rng, 200 + size // 10), Words(rng, 10 + size // 200)
        self.term, self.brand = Words(rng, 3000 + size // 2, (1, 2, 3)), Words(rng, 30 + size // 30)
        self.label, self.trait = Words(rng, 25), Words(rng, 120, (1, 2))

    def maker(self, domain: str) -> Callable[[Entity | None], Entity]:
        return getattr(self, domain)

    def _digits(self, count: int) -> str:
        return str(self.rng.randrange(10 ** (count - 1), 10**count))

    def _whereabouts(self) -> Entity:
        rng, city = self.rng, self.city()
        area = 200 + sum(map(ord, city)) % 700
        way = rng.choice(["street", "road", "avenue", "boulevard", "drive", "lane"])
        return {
            "address": f"{self._digits(rng.randint(1, 4))} {self.street()} {way}",
            "city": city,
            "zip": f"{area}{rng.randrange(12):02}",
            "phone": f"{area}-{self._digits(3)}-{self._digits(4)}",
        }

    def _changed(self, new: Entity, relative: Entity | None, kept: str) -> Entity:
        return new | {key: relative[key] for key in kept.split()} if relative else new

    def people(self, relative: Entity | None) -> Entity:
        rng = self.rng
        born = f"{rng.randint(1935, 2010)}-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}"
        new = {"first": self.first(), "last": self.last(), "born": born, **self._whereabouts()}
        kept = rng.choice(["last address city zip", "last address city zip phone", "first last"])
        return self._changed(new, relative, kept)

    def companies(self, relative: Entity | None) -> Entity:
        rng = self.rng
        stem = relative["name"].split()[0] if relative else self.last()
        form = rng.choice(["incorporated", "limited", "company", "corporation", "group"])
        name = f"{stem} {self.term(rng.randint(0, 1))} {self.trait()} {form}"
        staff = str(int(rng.lognormvariate(4, 1.5)) + 1)
        new = {"name": " ".join(name.split()), **self._whereabouts(), "staff": staff}
        return self._changed(new, relative, rng.choice(["", "city"]))

    def places(self, relative: Entity | None) -> Entity:
        rng = self.rng
        name = f"{self.term(rng.randint(1, 2))} {rng.choice(['cafe', 'grill', 'inn', '', '', ''])}"
        new = {"name": name.strip(), **self._whereabouts(), "category": self.label()}
        new["latitude"] = f"{40 + int(new['zip']) / 1e4 + rng.gauss(0, 0.01):.4f}"
        return self._changed(new, relative, rng.choice(["name category", "address city zip"]))

    def products(self, relative: Entity | None) -> Entity:
        rng = self.rng
        price = rng.lognormvariate(4.5, 1)
        if relative:
            brand, *words, model = relative["title"].split()
            model = rng.choice([model[:-2] + self._digits(2), model[:2] + self._digits(4)])
            words[rng.randrange(len(words))] = rng.choice([self.trait(), words[0]])
            price = float(relative["price"]) * rng.lognormvariate(0, 0.3)
        else:
            brand, size = self.brand(), f"{2 ** rng.randint(1, 9)}{rng.choice(['gb', 'mm', 'w'])}"
            words = f"{self.term(rng.randint(1, 3))} {size} {self.trait(rng.randint(1, 3))}".split()
            model = f"{self.term()[:3]}{rng.choice(['-', ''])}{self._digits(rng.randint(3, 4))}"
        title = " ".join([brand, *words, model])
        about = f"{title} {self.term(rng.randint(5, 40))} {self.trait(6)}"
        return {"title": title, "brand": brand, "description": about, "price": f"{price:.2f}"}

    def editions(self, relative: Entity | None) -> Entity:
        """Products with no model number, such as books, drinks and programs."""
        rng = self.rng
        stem = relative["title"].split()[:-1] if relative else self.term(rng.randint(1, 4)).split()
        stem += [self.term()] * (bool(relative) and rng.random() < 0.4)
        endings = [self.trait(), self.term(), str(rng.randint(2, 12)), rng.choice(_EDITIONS)]
        ending = rng.choice(endings)
        price = f"{int(rng.lognormvariate(3.5, 1))}.99"
        new = {"title": " ".join([*stem, ending]), "brand": f"{self.brand()} company"}
        return self._changed(new | {"category": self.label(), "price": price}, relative, "brand")

    def papers(self, relative: Entity | None) -> Entity:
        rng = self.rng
        authors = [f"{self.first()} {self.last()}" for _ in range(rng.randint(1, 4))]
        words = self.term(rng.randint(3, 10)).split()
        if relative:
            authors = relative["authors"].split(", ")[: rng.randint(1, 4)] + authors[2:]
            words = [w for w in relative["title"].split() if rng.random() < 0.6] + words[:3]
        return {
            "title": " ".join(words),
            "authors": ", ".join(authors),
            "venue": f"journal of {self.label()} studies",
            "year": str(rng.randint(1995, 2020)),
        }


DOMAINS = ("people", "companies", "places", "products", "editions", "papers")
