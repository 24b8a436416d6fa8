/**
 * How a client gets a token, and keeps it when its link is lost. Internal: it may change in any
 * release.
 */
@NullMarked
package coptcluster.session;

import org.jspecify.annotations.NullMarked;
