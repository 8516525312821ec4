"""A stand-in for traditional WebSphere's tools. It is not WebSphere: it keeps a cell's documents, a node's copy of
them and its servers' loaded values apart, as IBM describes, and runs the scripts that it is given."""
