/**
 * Who gets a token, and where: the terms that a node and its root share. There is no I/O here or in
 * the packages below: calls go in, effects come out, and the clock and randomness are passed in.
 * Internal: it may change in any release.
 */
@NullMarked
package coptcluster.server.scheduling;

import org.jspecify.annotations.NullMarked;
