//! A problem as the program builds it. Nothing here talks to a server.
