/** The {@code COPT>} prompt and its scripts. Internal: it may change in any release. */
@NullMarked
package coptcluster.tool.shell;

import org.jspecify.annotations.NullMarked;
