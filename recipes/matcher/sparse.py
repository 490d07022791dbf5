"""Tables with a row for each record, of which a batch touches few."""

import torch
from torch import Tensor, nn


class SparseRows(nn.Module):
    """Learnt offsets that start at zero. A step changes only the rows that were last looked up."""

    def __init__(self, count: int, width: int) -> None:
        super().__init__()
        self.register_buffer("values", torch.zeros(count, width))
        self.register_buffer("squares", torch.zeros(count, 1))

    def forward(self, ids: Tensor) -> Tensor:
        """`ids` must be distinct."""
        self._ids, self._rows = ids, self.values[ids].requires_grad_(self.training)
        return self._rows

    @torch.no_grad()
    def step(self, rate: float, decay: float = 0.0, trust: Tensor | None = None) -> None:
        """RMSProp with one scale a row. `trust`, from 0 to 1, shortens the steps of each row."""
        gradient = self._rows.grad
        squares = gradient.square().mean(1, keepdim=True)
        self.squares[self._ids] = running = 0.95 * self.squares[self._ids] + 0.05 * squares
        scale = (running + squares.mean() * 0.3).sqrt() + 1e-12
        if trust is not None:
            gradient = gradient * trust[self._ids, None]
        self.values[self._ids] = self._rows * (1 - rate * decay) - rate * gradient / scale
