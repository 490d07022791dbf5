"""Sentences of our own in many languages, and a model with damaged tables."""

import random

import numpy as np

import fastsim
from fastsim._engine.pipeline import Pipeline
from fastsim._storage import Resource

# "The old doctor bought a red car", and "It will snow in the mountains tomorrow".
SENTENCES = {
    "en": ("The old doctor bought a red car.", "It will snow in the mountains tomorrow."),
    "ar": ("اشترى الطبيب العجوز سيارة حمراء.", "سيتساقط الثلج في الجبال غدا."),
    "de": ("Der alte Arzt hat ein rotes Auto gekauft.", "Morgen schneit es in den Bergen."),
    "el": ("Ο γέρος γιατρός αγόρασε ένα κόκκινο αυτοκίνητο.", "Αύριο θα χιονίσει στα βουνά."),
    "es": ("El viejo médico compró un coche rojo.", "Mañana nevará en las montañas."),
    "fi": ("Vanha lääkäri osti punaisen auton.", "Huomenna vuorilla sataa lunta."),
    "fr": ("Le vieux médecin a acheté une voiture rouge.", "Il neigera demain en montagne."),
    "hi": ("बूढ़े डॉक्टर ने एक लाल कार खरीदी।", "कल पहाड़ों में बर्फ गिरेगी।"),
    "ja": ("年老いた医者は赤い車を買った。", "明日は山で雪が降るだろう。"),
    "ko": ("늙은 의사가 빨간 자동차를 샀다.", "내일 산에 눈이 내릴 것이다."),
    "ru": ("Старый врач купил красную машину.", "Завтра в горах пойдёт снег."),
    "th": ("หมอแก่ซื้อรถยนต์สีแดง", "พรุ่งนี้หิมะจะตกบนภูเขา"),
    "tr": ("Yaşlı doktor kırmızı bir araba aldı.", "Yarın dağlarda kar yağacak."),
    "vi": ("Bác sĩ già đã mua một chiếc xe hơi màu đỏ.", "Ngày mai trên núi sẽ có tuyết."),
    "zh": ("老医生买了一辆红色的汽车。", "明天山里会下雪。"),
}
CARS, SNOW = map(list, zip(*SENTENCES.values(), strict=True))


def scrambled(count, seed):
    """Scraps of all the languages, cut anywhere and run together."""
    rng = random.Random(seed)
    source = " ".join(
        [*CARS, *SNOW, "2025年6月1日 3万5000 1.234,5 € l'eau dix-sept mp3를 \u200c\u0301"]
    )
    starts = ([rng.randrange(len(source)) for _ in range(5)] for _ in range(count))
    return ["".join(source[at : at + 9] for at in row) + "." for row in starts]


def with_noise(*names):
    """The default model, with random bytes in these arrays."""
    model = fastsim.load("default")
    pipeline, resources = model._pipeline, dict(model._pipeline.resources)
    for kind in ("languages", "glossary"):
        arrays = dict(resources[kind].arrays)
        for name in arrays.keys() & names:
            noise = np.random.default_rng(0).bytes(arrays[name].nbytes)
            arrays[name] = np.frombuffer(noise, arrays[name].dtype).reshape(arrays[name].shape)
        resources[kind] = Resource(kind, arrays)
    return model._with_pipeline(Pipeline(pipeline.groups, pipeline.options, resources))
