"""Replacements for the output parsers of LLM frameworks. Each module needs the extra of its name."""
