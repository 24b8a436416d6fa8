package coptcluster.server.session;

/**
 * A job that has ended, with all that it takes to hand its result to its client after a restart.
 */
record WaitingResult(SessionIdentity session, SessionEnd end, Job job) {}
