//! One connection to a server, from its login to its loss.
