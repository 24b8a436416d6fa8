package coptcluster.run;

import coptcluster.fake.FakeClock;
import coptcluster.fake.FakeNode;
import coptcluster.fake.Script;
import coptcluster.model.run.StopSignal;
import coptcluster.session.ClusterSession;
import coptcluster.settings.ClientSettings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A real session and model on fake nodes, with all that they have told their user. */
final class FakeClient implements JobMonitor, AutoCloseable {
  final List<String> log = new ArrayList<>();
  final List<String> notices = new ArrayList<>();
  final StopSignal stop = new StopSignal();
  final ClusterSession session;
  final RemoteModel model;

  FakeClient(FakeClock clock, Map<String, String> keys, FakeNode... nodes) {
    session =
        ClusterSession.open(
            settings(keys, nodes),
            FakeNode.dialler(nodes),
            clock,
            notice -> notices.add(notice.toString()),
            new StopSignal());
    model = new RemoteModel(session);
  }

  static ClientSettings settings(Map<String, String> keys, FakeNode... nodes) {
    Map<String, String> all = new HashMap<>(keys);
    all.put(
        "Cluster",
        Arrays.stream(nodes).map(node -> node.address.toString()).collect(Collectors.joining(";")));
    return ClientSettings.of(all, notice -> {});
  }

  JobResult solve() {
    return model.run(Script.task(), false, this, stop);
  }

  @Override
  public void log(List<String> lines) {
    log.addAll(lines);
  }

  @Override
  public void close() {
    session.close();
  }
}
