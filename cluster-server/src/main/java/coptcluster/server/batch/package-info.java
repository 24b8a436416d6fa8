/**
 * Batch jobs at their home, which stores them and acts as their client. Internal: it may change in
 * any release.
 */
@NullMarked
package coptcluster.server.batch;

import org.jspecify.annotations.NullMarked;
