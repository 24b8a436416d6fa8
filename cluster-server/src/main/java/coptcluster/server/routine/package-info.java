/** The daemon's one way to repeat a task. */
@NullMarked
package coptcluster.server.routine;

import org.jspecify.annotations.NullMarked;
