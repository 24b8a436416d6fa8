/**
 * The root's part of scheduling: it orders the whole tree's requests, and offers each to a node.
 * Internal: it may change in any release.
 */
@NullMarked
package coptcluster.server.scheduling.root;

import org.jspecify.annotations.NullMarked;
