"""The tagger, chunker, entity recogniser, parser and ReVal; docs/reproducing.md has the order."""
