/**
 * A compound job is one that is run as many solves, its parts: a race, or a tuning run. These are
 * the terms between the policy of such a job and whatever finds tokens for its parts. Internal: it
 * may change in any release.
 */
@NullMarked
package coptcluster.server.compound;

import org.jspecify.annotations.NullMarked;
