"""The formula language: its syntax tree, parser, printers and evaluators."""
