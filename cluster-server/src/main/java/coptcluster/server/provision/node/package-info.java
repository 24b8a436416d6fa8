/**
 * A node that a root has submitted checks in, and leaves when it is idle or out of time. Internal:
 * it may change in any release.
 */
@NullMarked
package coptcluster.server.provision.node;

import org.jspecify.annotations.NullMarked;
