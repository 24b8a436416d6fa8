/**
 * What the commands and the prompt share: options, model files, Ctrl-C and the display of a solve.
 * Internal: it may change in any release.
 */
@NullMarked
package coptcluster.tool.terminal;

import org.jspecify.annotations.NullMarked;
