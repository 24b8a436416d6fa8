/** The bundled SCIP solver. Internal: it may change in any release. */
@NullMarked
package coptcluster.engine.scip;

import org.jspecify.annotations.NullMarked;
