/** The cluster as one thing to look at and manage. Internal: it may change in any release. */
@NullMarked
package coptcluster.server.console;

import org.jspecify.annotations.NullMarked;
