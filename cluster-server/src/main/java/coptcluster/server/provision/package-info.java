/**
 * What a root and the elastic nodes that it submits both know. Internal: it may change in any
 * release.
 */
@NullMarked
package coptcluster.server.provision;

import org.jspecify.annotations.NullMarked;
