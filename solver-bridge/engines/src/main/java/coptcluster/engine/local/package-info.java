/**
 * Runs a solver in this process, and does for it all that is the same for every solver. Internal:
 * it may change in any release.
 */
@NullMarked
package coptcluster.engine.local;

import org.jspecify.annotations.NullMarked;
