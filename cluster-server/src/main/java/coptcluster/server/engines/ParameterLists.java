package coptcluster.server.engines;

import coptcluster.server.admission.TokenDesk;
import coptcluster.server.tree.TreeQueries;

/** The parameters of each engine that this node or one below it has. */
public final class ParameterLists {
  public ParameterLists(InstalledEngines engines, TokenDesk desk, TreeQueries tree) {}
}
