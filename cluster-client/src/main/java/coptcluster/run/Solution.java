package coptcluster.run;

import coptcluster.model.Progress;
import coptcluster.model.packed.Bundle;

/** A solution, its figures, and its engine, which a server of release 0.1.0 leaves empty. */
record Solution(Progress figures, Bundle arrays, String engine) {}
