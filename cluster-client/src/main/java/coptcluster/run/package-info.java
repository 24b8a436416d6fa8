/**
 * How a job is followed to its result. A client and the home of a batch job share it. Links and the
 * clock are passed in. Internal: it may change in any release.
 */
@NullMarked
package coptcluster.run;

import org.jspecify.annotations.NullMarked;
