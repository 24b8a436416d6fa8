//! Getting a token, keeping it over lost links, lending it and giving it back.
