package coptcluster.server.compound;

import coptcluster.model.run.Task;

/**
 * A model that is being tuned.
 *
 * @param solve a plain solve of it, with all the parameters that the job was given
 */
public record Subject(String name, Task solve, ModelKind kind) {}
