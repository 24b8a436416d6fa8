/**
 * The root asks a batch system for nodes while requests wait. Internal: it may change in any
 * release.
 */
@NullMarked
package coptcluster.server.provision.root;

import org.jspecify.annotations.NullMarked;
