package coptcluster.server.web;

import coptcluster.server.web.api.Assets;
import coptcluster.server.web.api.ClusterRoutes;
import coptcluster.server.web.api.HistoryRoutes;
import coptcluster.server.web.api.JobRoutes;
import coptcluster.server.web.api.LiveEvents;
import coptcluster.server.web.api.ParameterRoutes;
import coptcluster.server.web.api.ReservationRoutes;
import coptcluster.server.web.api.Router;
import coptcluster.server.web.api.SiteRules;
import coptcluster.server.web.api.WebLogin;
import coptcluster.server.web.http.HttpPort;
import coptcluster.server.web.watch.NodeMetrics;
import coptcluster.server.web.watch.NodeWatch;
import coptcluster.settings.Notice;

/** Wires the dashboard, the API and the metrics to one port. */
public final class WebService implements AutoCloseable {
  private final HttpPort port;
  private final NodeWatch watch;

  public WebService(WebSettings settings, WebContext context) {
    NodeMetrics metrics = new NodeMetrics();
    context.history().onEntry(metrics::count);
    watch =
        new NodeWatch(
            context.desk(), context.guard(), context.tree(), context.console(), metrics::endedJobs);
    WebLogin login =
        new WebLogin(
            context.gate(),
            !settings.address().getAddress().isLoopbackAddress(),
            settings.loginLife());
    Router router =
        new Router(new SiteRules(settings.hostNames(), context.gate().tls().isPresent()), login);
    new Assets().register(router);
    new ClusterRoutes(watch, metrics, context.desk(), context.console(), context.commands())
        .register(router);
    new ReservationRoutes(context.commands(), context.console()).register(router);
    new HistoryRoutes(context.clusterHistory()).register(router);
    new ParameterRoutes(context.parameters()).register(router);
    new JobRoutes(context.jobs(), context.spool()).register(router);
    router.add(
        "GET", "/api/v1/events", new LiveEvents(watch::recent, context.jobs(), login)::stream);
    port =
        new HttpPort(
            settings.address(),
            settings.timeout(),
            context.loops(),
            context.gate().tls(),
            context.blocking(),
            router);
    watch.start();
  }

  /** For the log. */
  public Notice started() {
    return Notice.info("web started at port " + port.number());
  }

  @Override
  public void close() {
    port.close();
    watch.close();
  }
}
