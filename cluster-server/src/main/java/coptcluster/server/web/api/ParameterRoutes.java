package coptcluster.server.web.api;

import coptcluster.server.engines.ParameterLists;

/** The route that lists an engine's parameters. */
public final class ParameterRoutes {
  public ParameterRoutes(ParameterLists parameters) {}

  public void register(Router router) {}
}
