/**
 * Checks each solver's verdict, and solves again when a check fails. Internal: it may change in any
 * release.
 */
@NullMarked
package coptcluster.engine.verdict;

import org.jspecify.annotations.NullMarked;
