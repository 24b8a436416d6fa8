package coptcluster.server.tree;

import coptcluster.model.run.EngineVersion;
import coptcluster.protocol.Protocol;
import coptcluster.server.scheduling.Amounts;
import coptcluster.server.scheduling.Inventory;
import coptcluster.server.scheduling.LoadSample;
import coptcluster.server.scheduling.Measures;
import coptcluster.server.scheduling.NodeStatus;
import coptcluster.server.scheduling.Pause;
import coptcluster.server.scheduling.Request;
import coptcluster.server.scheduling.RequestKind;
import coptcluster.server.scheduling.Requirements;
import coptcluster.server.scheduling.Stock;
import coptcluster.server.scheduling.TimeLeft;
import coptcluster.server.scheduling.Who;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Nodes' statuses and clients' requests on the wire. What is read is kept within its range. */
final class StatusCodec {
  private static final int MAX_REPORT_MILLIS = 11_000;

  private StatusCodec() {}

  static TreeWire.RequestMessage toWire(Request request) {
    Requirements requirements = request.requirements();
    return TreeWire.RequestMessage.newBuilder()
        .setAddress(request.who().address())
        .setUser(request.who().user())
        .setMachine(request.who().machine())
        .setProven(request.who().proven())
        .setPriority(request.priority())
        .setEngine(requirements.engine())
        .setGroup(requirements.group())
        .setThreads(requirements.threads())
        .setMemoryMegabytes(requirements.memoryMegabytes())
        .addAllAvoid(request.avoid())
        .putAllResources(requirements.resources())
        .setAllocation(requirements.allocationName().orElse(""))
        .setAllocate(requirements.isAllocation() ? requirements.tokens() : 0)
        .setHoldMillis(request.holdMillis())
        .setSpare(request.isSpare())
        .setMovable(request.isMovable())
        .build();
  }

  static Request fromWire(String id, TreeWire.RequestMessage request) {
    return new Request(
        id,
        new Who(request.getAddress(), request.getUser(), request.getMachine(), request.getProven()),
        Math.max(0, Math.min(request.getPriority(), Protocol.MAX_PRIORITY)),
        new Requirements(
            request.getEngine(),
            request.getGroup(),
            Math.max(0, request.getThreads()),
            Math.max(0, request.getMemoryMegabytes()),
            HoldingsCodec.counts(request.getResourcesMap()),
            kind(id, request)),
        Set.copyOf(request.getAvoidList()),
        request.getHoldMillis());
  }

  /** On the wire, a batch job is known only by its id, which follows a slash in the request's. */
  private static RequestKind kind(String id, TreeWire.RequestMessage request) {
    int slash = id.indexOf('/');
    if (slash >= 0) {
      return new RequestKind.BatchJob(
          id.substring(slash + 1), request.getSpare(), request.getMovable());
    } else if (request.getAllocate() > 0) {
      return new RequestKind.Allocation(
          request.getAllocation(), Math.min(request.getAllocate(), Protocol.MAX_ALLOCATED_TOKENS));
    }
    return request.getAllocation().isEmpty()
        ? RequestKind.SESSION
        : new RequestKind.InAllocation(request.getAllocation());
  }

  static TreeWire.StatusMessage toWire(NodeStatus status) {
    Inventory inventory = status.inventory();
    Map<String, TreeWire.StockMessage> stocks = new HashMap<>();
    inventory
        .resources()
        .forEach(
            (name, stock) ->
                stocks.put(
                    name,
                    TreeWire.StockMessage.newBuilder()
                        .setCount(stock.count())
                        .setVaries(stock.varies())
                        .setShared(stock.shared())
                        .build()));
    return TreeWire.StatusMessage.newBuilder()
        .setId(status.id())
        .setAddress(status.address())
        .setVersion(status.version())
        .setOffered(
            HoldingsCodec.toWire(
                new Amounts(
                    inventory.tokens(), inventory.cores(), inventory.memoryMegabytes(), Map.of())))
        .putAllStocks(stocks)
        .addAllEngines(inventory.engines().stream().map(EngineVersion::toString).toList())
        .setDefaultEngine(inventory.ownDefaultEngine())
        .addAllGroups(inventory.groups())
        .setDraining(status.pauses().contains(Pause.DRAINING))
        .setShortOfMemory(status.pauses().contains(Pause.MEMORY))
        .setUsed(HoldingsCodec.toWire(status.used()))
        .setHoldings(HoldingsCodec.toWire(status.holdings()))
        .setYieldable(status.yieldable())
        .setFilterRevision(status.filterRevision())
        .setReportMillis((int) status.reportMillis())
        .setSampleNumber(status.sample().number())
        .setCapacity(toWire(status.sample().capacity()))
        .setLoad(toWire(status.sample().load()))
        .setMillisLeft(status.timeLeft().millis())
        .setMillisLeftAtStart(status.timeLeft().atStartMillis())
        .setBookDigest(status.bookDigest())
        .build();
  }

  static NodeStatus fromWire(TreeWire.StatusMessage status) {
    Amounts offered = HoldingsCodec.fromWire(status.getOffered());
    Map<String, Stock> stocks = new HashMap<>();
    status
        .getStocksMap()
        .forEach(
            (name, stock) ->
                stocks.put(
                    name,
                    new Stock(
                        Math.max(0, stock.getCount()), stock.getVaries(), stock.getShared())));
    List<EngineVersion> engines =
        status.getEnginesList().stream()
            .map(engine -> engine.split(":", 2))
            .map(parts -> new EngineVersion(parts[0], parts[parts.length - 1]))
            .toList();
    Set<Pause> pauses = EnumSet.noneOf(Pause.class);
    if (status.getDraining()) {
      pauses.add(Pause.DRAINING);
    }
    if (status.getShortOfMemory()) {
      pauses.add(Pause.MEMORY);
    }
    Inventory inventory =
        new Inventory(
            offered.tokens(),
            Math.max(1, offered.threads()),
            offered.memoryMegabytes(),
            engines,
            status.getDefaultEngine(),
            Set.copyOf(status.getGroupsList()),
            stocks);
    // On the wire, a node's default engine is never empty.
    return new NodeStatus(
        status.getId(),
        status.getAddress(),
        status.getVersion(),
        inventory.withEngines(engines, inventory.ownDefaultEngine()),
        pauses,
        HoldingsCodec.fromWire(status.getUsed()),
        HoldingsCodec.fromWire(status.getHoldings()),
        status.getYieldable(),
        status.getFilterRevision(),
        Math.max(0, Math.min(status.getReportMillis(), MAX_REPORT_MILLIS)),
        new LoadSample(
            status.getSampleNumber(), fromWire(status.getCapacity()), fromWire(status.getLoad())),
        status.getMillisLeftAtStart() > 0
            ? new TimeLeft(Math.max(0, status.getMillisLeft()), status.getMillisLeftAtStart())
            : TimeLeft.ENDLESS,
        status.getBookDigest());
  }

  private static TreeWire.MeasuresMessage toWire(Measures measures) {
    return TreeWire.MeasuresMessage.newBuilder()
        .setCpu(measures.cpu())
        .setMemory(measures.memory())
        .setJobs(measures.jobs())
        .setDisk(measures.disk())
        .setNetwork(measures.network())
        .build();
  }

  private static Measures fromWire(TreeWire.MeasuresMessage measures) {
    return new Measures(
        sane(measures.getCpu()),
        sane(measures.getMemory()),
        sane(measures.getJobs()),
        sane(measures.getDisk()),
        sane(measures.getNetwork()));
  }

  /** One node's NaN would spoil the sums over all. */
  private static double sane(double figure) {
    return Double.isFinite(figure) ? Math.max(0, figure) : 0;
  }
}
