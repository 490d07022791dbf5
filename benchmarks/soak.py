"""Many clients at one server, each of which checks every answer against Python's."""

import json
import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import fastsim
from benchmarks.workload import fresh_pairs
from tests.servers import Server

# Each client goes on replacing and removing so many, so that the store keeps its size.
IDS_EACH = 20
BAD = [
    ("/score", b'{"left": ["a"', 400),
    ("/score", b'{"left": "\xff", "right": "a"}', 400),
    ("/same", {"left": ["a", "b"], "right": ["a"]}, 400),
    ("/score", {"left": ["a"] * 10_001, "right": "a"}, 413),
    ("/v1/embeddings", {"model": "fastsim", "input": [1, 2]}, 400),
    ("/v2/rerank", {"model": "fastsim", "query": "a", "documents": []}, 400),
    ("/add", {"items": [{"text": 5}]}, 400),
    ("/nowhere", {}, 404),
]


class Client:
    def __init__(self, server, number, left, right, expected):
        self.connection, self.number, self.rng = server.connect(), number, random.Random(number)
        self.left, self.right, self.expected = left, right, expected
        self.counts, self.held = Counter(), {}
        self.ids = [f"{number}-{at}" for at in range(IDS_EACH)]

    def run(self, deadline):
        jobs = {self.score: 40, self.embed: 5, self.add: 15, self.remove: 5, self.look_up: 15}
        jobs |= {self.rerank: 5, self.err: 15}
        while time.monotonic() < deadline:
            [job] = self.rng.choices(list(jobs), list(jobs.values()))
            self.counts["wrong_answers"] += not job()

    def ask(self, path, body, status=200):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.connection.request("POST", path, content)
        response = self.connection.getresponse()
        self.counts.update(requests=1, server_errors=int(response.status >= 500))
        answer = json.load(response)
        return answer if response.status == status else {}

    def score(self):
        name, start = self.rng.choice(["score", "same", "coverage"]), self.rng.randrange(1000)
        rows = slice(start, start + self.rng.choices([1, 20, 1000], [80, 19, 1])[0])
        answer = self.ask(f"/{name}", {"left": self.left[rows], "right": self.right[rows]})
        return answer.get("scores") == self.expected[name][rows].tolist()

    def embed(self):
        at = self.rng.randrange(len(self.left))
        data = self.ask("/v1/embeddings", {"model": "fastsim", "input": self.left[at]}).get("data")
        return data and data[0]["embedding"] == self.expected["embed"][at].tolist()

    def rerank(self):
        documents = [*self.rng.sample(self.left, 9), "The zebra ferry leaves at nine."]
        body = {"model": "fastsim", "query": "When is the zebra ferry?", "documents": documents}
        results = self.ask("/v2/rerank", body).get("results")
        return results and results[0]["index"] == 9

    def add(self):
        id, text = self.rng.choice(self.ids), self.rng.choice(self.left)
        metadata = {"client": self.number, "turn": self.counts["requests"]}
        self.held[id] = {"id": id, "text": f"{text} {self.rng.random()}", "metadata": metadata}
        return self.ask("/add", {"items": [self.held[id]]}) == {"ids": [id]}

    def remove(self):
        item = self.held.pop(id := self.rng.choice(self.ids), None)
        is_right = self.ask("/remove", {"ids": [id]}) == {"removed": int(item is not None)}
        return is_right and (item is None or id not in self.found(item["text"], "same"))

    def look_up(self):
        if not self.held:
            return True
        item = self.rng.choice(list(self.held.values()))
        return self.found(item["text"], self.rng.choice(["same", "score"])) == [item["id"]]

    def found(self, query, by):
        answer = self.ask("/search", {"query": query, "by": by, "k": 1})
        return [match["id"] for match in answer.get("matches", ())]

    def err(self):
        return self.ask(*self.rng.choice(BAD))


def soak(store, count, seconds):
    """It ends with `kill -9`, and asks a new server for every write."""
    left, right = fresh_pairs(2000)
    expected = {name: getattr(fastsim, name)(left, right) for name in ("score", "same", "coverage")}
    expected["embed"], sizes = fastsim.embed(left), []
    with Server("--index", store) as server, ThreadPoolExecutor(count) as threads:
        clients = [Client(server, number, left, right, expected) for number in range(count)]
        start = time.monotonic()
        runs = [threads.submit(client.run, start + seconds) for client in clients]
        for tenth in range(1, 11):
            time.sleep(max(0, start + seconds * tenth / 10 - time.monotonic()))
            sizes.append(round(server.metric("process_resident_memory_bytes") / 1e6))
        for run in runs:
            run.result()
    lost = 0
    with Server("--index", store) as server:
        for client in clients:
            kept = {item["id"]: item for item in server.post("/get", ids=client.ids)["items"]}
            lost += sum(kept.get(id) != client.held.get(id) for id in client.ids)
    names = "requests", "server_errors", "wrong_answers"
    counts = {name: sum(client.counts[name] for client in clients) for name in names}
    return counts | {"lost_writes": lost, "mb_by_tenths": sizes}
