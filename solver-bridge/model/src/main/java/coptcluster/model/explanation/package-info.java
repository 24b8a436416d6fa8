/** Why a model is infeasible, by the names of its parts. Internal: it may change in any release. */
@NullMarked
package coptcluster.model.explanation;

import org.jspecify.annotations.NullMarked;
