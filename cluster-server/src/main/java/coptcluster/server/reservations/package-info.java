/**
 * The input and output that advance reservations need: their commands and their file. The scheduler
 * enforces them. Internal: it may change in any release.
 */
@NullMarked
package coptcluster.server.reservations;

import org.jspecify.annotations.NullMarked;
