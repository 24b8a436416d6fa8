/** What the bindings of the bundled solvers share. Internal: it may change in any release. */
@NullMarked
package coptcluster.engine.common;

import org.jspecify.annotations.NullMarked;
