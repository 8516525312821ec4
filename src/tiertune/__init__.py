"""The tiertune command, its labs and its experiments."""
