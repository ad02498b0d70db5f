"""New cases: from a language model, from documents and from logs."""
