/**
 * One node's part of scheduling: its tokens, its loans and the requests that entered at it.
 * Internal: it may change in any release.
 */
@NullMarked
package coptcluster.server.scheduling.node;

import org.jspecify.annotations.NullMarked;
