"""Getting a token, and keeping it when links and nodes are lost."""
