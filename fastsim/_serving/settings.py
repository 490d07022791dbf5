"""What the person who starts the server decides. No request can change it."""

import ipaddress
from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    host: str = "127.0.0.1"
    port: int = 8000
    api_key: str | None = None
    #: Names beside loopback's that the Host header may give, as behind a proxy.
    allowed_hosts: tuple[str, ...] = ()
    #: More names by which a request may ask for the model.
    aliases: tuple[str, ...] = ()
    workers: int | None = None
    max_body: int = 8_000_000
    max_batch: int = 10_000
    max_queue: int = 128

    def __post_init__(self) -> None:
        if not self.api_key and not is_loopback(self.host):
            raise ValueError(
                f"other machines may reach {self.host or 'every address'}, so it needs an API "
                "key: set FASTSIM_API_KEY"
            )

    @property
    def max_characters(self) -> int:
        """A text that is compared with many counts once for each, so a body can ask for more."""
        return 4 * self.max_body

    @property
    def max_values(self) -> int:
        """Room for a full batch of items with their metadata."""
        return max(100_000, 10 * self.max_batch)


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False
