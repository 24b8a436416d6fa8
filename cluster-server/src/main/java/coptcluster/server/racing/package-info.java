/**
 * The policy of a race, in which variants of one solve run side by side. There is no I/O here.
 * Internal: it may change in any release.
 */
@NullMarked
package coptcluster.server.racing;

import org.jspecify.annotations.NullMarked;
