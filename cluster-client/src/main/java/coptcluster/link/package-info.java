/**
 * Connections to a server: the handshake, and requests with their answers. Internal: it may change
 * in any release.
 */
@NullMarked
package coptcluster.link;

import org.jspecify.annotations.NullMarked;
