package coptcluster.server.web;

import coptcluster.model.packed.Spool;
import coptcluster.server.admission.TokenDesk;
import coptcluster.server.batch.ClusterJobs;
import coptcluster.server.command.Commands;
import coptcluster.server.console.Console;
import coptcluster.server.engines.ParameterLists;
import coptcluster.server.history.ClusterHistory;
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
    Console console,
    ClusterJobs jobs,
    History history,
    ClusterHistory clusterHistory,
    ParameterLists parameters,
    Spool spool,
    Executor blocking) {}
