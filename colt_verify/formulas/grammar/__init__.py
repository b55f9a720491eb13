"""The grammar behind `formulas.parser`, in layers: spellings, tokens, terms, functions, statements."""
