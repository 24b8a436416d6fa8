/** The search for an engine's best parameters. It is all policy: no thread, and no I/O. */
@NullMarked
package coptcluster.server.tuning;

import org.jspecify.annotations.NullMarked;
