"""The tagger, chunker, entity recogniser, parser and ReVal; docs/syntax.md gives the order."""
