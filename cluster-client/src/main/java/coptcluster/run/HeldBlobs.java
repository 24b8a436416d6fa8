package coptcluster.run;

import coptcluster.model.packed.Bundle;
import org.jspecify.annotations.Nullable;

/**
 * What a session holds of a model from its last job. An id is 0 where there is no blob.
 *
 * @param model the arrays in that blob, unless it is a file
 */
record HeldBlobs(String sessionId, long modelId, @Nullable Bundle model, long solutionId) {
  static final HeldBlobs NOTHING = new HeldBlobs("", 0, null, 0);
}
