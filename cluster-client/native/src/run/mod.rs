//! Following a job to its result. Time and links come only from its session.
