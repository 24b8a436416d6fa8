package coptcluster.server.web;

import coptcluster.model.packed.Spool;
import coptcluster.server.admission.TokenDesk;
import coptcluster.server.batch.BatchJobs;
import coptcluster.server.command.Commands;
import coptcluster.server.history.History;
import coptcluster.server.memory.MemoryGuard;
import coptcluster.server.network.Gate;
import coptcluster.server.tree.TreeQueries;
import io.netty.channel.EventLoopGroup;
import java.util.concurrent.Executor;

/** What the web port needs of its daemon. {@code blocking} has as many threads as it takes. */
public record WebContext(
    EventLoopGroup loops,
    Gate gate,
    Commands commands,
    TokenDesk desk,
    MemoryGuard guard,
    TreeQueries tree,
    BatchJobs jobs,
    History history,
    Spool spool,
    Executor blocking) {}
