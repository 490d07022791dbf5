"""The one reader and the writers behind every command. Nothing here is public."""

__all__: list[str] = []
