"""The Child-Sum Tree-LSTM (Tai et al. 2015) in PyTorch, and its export to the compiled core."""

from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from fastsim._storage import Resource, word_array

WIDTH = 64
HIDDEN_SCALE = 127
# Only this many of the commonest words are seen often enough to move on their own.
TUNED_WORDS = 4_000
# Training treats this share of the others as unknown, to learn what such words are worth.
UNKNOWN_SHARE = 0.05


class Tree(NamedTuple):
    """Word ids past the vocabulary are unknown words. The root has head -1 and depth 0."""

    words: NDArray[np.int64]
    heads: NDArray[np.int64]
    depths: NDArray[np.int64]


def make_tree(words: list[int], heads: list[int]) -> Tree:
    def depth(node: int) -> int:
        return 0 if heads[node] < 0 else 1 + depth(heads[node])

    return Tree(np.array(words), np.array(heads), np.array(list(map(depth, range(len(heads))))))


class TreeLstm(nn.Module):
    """Gate rows are in the order input, output, update, forget."""

    def __init__(self, pretrained: Tensor) -> None:
        super().__init__()
        self.pretrained = pretrained / pretrained.std()
        self.unknown = torch.randint(2, (1 << 14, WIDTH)) * 2.0 - 1
        self.unknown_scale = nn.Parameter(torch.tensor(0.7))
        self.projection = nn.Parameter(torch.eye(pretrained.shape[1], WIDTH))
        self.adjustments = nn.Embedding(TUNED_WORDS + 1, WIDTH, padding_idx=TUNED_WORDS)
        self.from_word = nn.Linear(WIDTH, 4 * WIDTH)
        self.from_child = nn.Linear(WIDTH, 4 * WIDTH, bias=False)
        # Start with open gates, so that every word reaches the root.
        with torch.no_grad():
            self.adjustments.weight.zero_()
            self.from_word.weight.mul_(0.2)[2 * WIDTH : 3 * WIDTH] = 0.2 * torch.eye(WIDTH)
            self.from_word.bias.zero_()[3 * WIDTH :] = 2
            self.from_child.weight.mul_(0.2)

    def word_vectors(self, ids: Tensor) -> Tensor:
        count = len(self.pretrained)
        known = self.pretrained[ids.clamp(max=count - 1)] @ self.projection
        known = known + self.adjustments(ids.clamp(max=TUNED_WORDS))
        unknown = self.unknown[ids % len(self.unknown)] * self.unknown_scale
        return torch.where((ids < count)[:, None], known, unknown)

    def forward(self, trees: list[Tree]) -> Tensor:
        """The unit vector of each root. All nodes of one depth are done at once."""
        words, parents, sizes = _by_depth(trees)
        distinct, places = words.unique(return_inverse=True)
        if self.training:
            hide = (torch.rand(len(distinct)) < UNKNOWN_SHARE) & (distinct >= TUNED_WORDS)
            distinct = distinct + hide * len(self.pretrained)
        levels = functional.embedding(places, self.from_word(self.word_vectors(distinct)))
        below = None
        for gates, up in zip(levels.split(sizes)[::-1], parents.split(sizes)[::-1], strict=True):
            gates, forget = gates.split([3 * WIDTH, WIDTH], dim=1)
            cell = torch.zeros(len(gates), WIDTH)
            if below is not None:
                hidden, child_cell, parent = below
                summed, own = self.from_child(hidden).split([3 * WIDTH, WIDTH], dim=1)
                gates = gates.index_add(0, parent, summed)
                kept = torch.sigmoid(forget.index_select(0, parent) + own) * child_cell
                cell = cell.index_add(0, parent, kept)
            input_gate, output_gate, update = gates.chunk(3, dim=1)
            cell = cell + torch.sigmoid(input_gate) * torch.tanh(update)
            hidden = torch.sigmoid(output_gate) * torch.tanh(cell)
            below = hidden, cell, up
        return functional.normalize(hidden)

    @torch.no_grad()
    def export(self, words: list[str]) -> Resource:
        arrays = {
            "words": word_array(words),
            "unknown_scale": self.unknown_scale.numpy().reshape(1),
            "biases": self.from_word.bias.numpy(),
        }
        for name, matrix, input_scale in [
            ("vectors", self.word_vectors(torch.arange(len(words))), 1),
            ("from_word", self.from_word.weight, 1),
            ("from_child", self.from_child.weight, HIDDEN_SCALE),
        ]:
            scales = matrix.abs().amax(dim=1) / 127
            arrays[name] = (matrix / scales[:, None]).round().to(torch.int8).numpy()
            arrays[f"{name}_scales"] = (scales / input_scale).numpy()
        return Resource("reval", arrays)


def _by_depth(trees: list[Tree]) -> tuple[Tensor, Tensor, list[int]]:
    """The words sorted by depth, each one's parent within the level above, and the level sizes."""
    words, heads, depths = map(np.concatenate, zip(*trees, strict=True))
    lengths = [len(tree.words) for tree in trees]
    heads += np.repeat(np.cumsum(lengths) - lengths, lengths)
    order, sizes = np.argsort(depths, kind="stable"), np.bincount(depths)
    place_in_level = np.argsort(order) - (np.cumsum(sizes) - sizes)[depths]
    parents = place_in_level[heads[order]]
    return torch.from_numpy(words[order]), torch.from_numpy(parents), sizes.tolist()
