package coptcluster.server.access;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Scram;
import coptcluster.protocol.Wire;
import coptcluster.server.access.filter.FilterList;
import coptcluster.server.access.filter.FilterPolicy;
import coptcluster.server.access.filter.Filters;
import coptcluster.server.access.filter.ListedRule;
import coptcluster.server.access.filter.OwnNetwork;
import coptcluster.server.access.login.KeyRing;
import coptcluster.server.access.login.Logins;
import coptcluster.server.admission.TokenDesk;
import coptcluster.server.command.Commands;
import coptcluster.server.network.Caller;
import coptcluster.server.network.Gate;
import coptcluster.server.network.LoginThrottle;
import coptcluster.server.network.ServerTls;
import coptcluster.server.routine.Routine;
import coptcluster.server.scheduling.Who;
import coptcluster.settings.Credentials;
import coptcluster.settings.Notice;
import coptcluster.settings.PersonalKey;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** Decides who may connect, and as what. Its answers need no I/O, and any thread may ask. */
public final class AccessControl implements Gate, AutoCloseable {
  private static final String KEY_FILE = "users.keys";

  /** A machine may get its address after the daemon has started, or change it. */
  private static final Duration SUBNET_CHECK = Duration.ofSeconds(10);

  private final AccessSettings settings;
  private final Routine subnetChecks;
  private final Filters filters;
  private final KeyRing keys;
  private final Logins logins;
  private final Optional<ServerTls> tls;
  private final LoginThrottle throttle =
      new LoginThrottle(() -> NANOSECONDS.toMillis(System.nanoTime()));
  private volatile Optional<KeyRing> nodeKeys = Optional.empty();
  private volatile Optional<Supplier<PersonalKey>> ownKey = Optional.empty();

  public AccessControl(
      AccessSettings settings, Path dataFolder, TokenDesk desk, Executor blocking) {
    this.settings = settings;
    keys = new KeyRing(dataFolder.resolve(KEY_FILE));
    logins = new Logins(settings.login(), keys);
    tls =
        settings
            .tls()
            .map(setup -> new ServerTls(setup, settings.requireClientCertificate(), blocking));
    filters = new Filters(settings.filterFile(), settings.filters());
    filters.follow(
        policy -> desk.execute(scheduler -> scheduler.setFilter(who -> policy.client(who).yes())));
    confineIfOpen();
    subnetChecks = Routine.start("subnets", SUBNET_CHECK, SUBNET_CHECK, this::confineIfOpen);
  }

  private synchronized void confineIfOpen() {
    filters.confine(
        settings.isOpen(logins.password())
            ? Optional.of(new OwnNetwork(Subnets.read()))
            : Optional.empty());
  }

  public void register(Commands commands) {
    new FilterCommands(filters).register(commands);
    new LoginCommands(logins, keys, this::confineIfOpen).register(commands);
  }

  /** What the administrator of a daemon that listens on {@code bound} should know at its start. */
  public List<Notice> notices(InetAddress bound) {
    List<Notice> notices = new ArrayList<>(settings.warnings());
    if (settings.isOpen(logins.password()) && !bound.isLoopbackAddress()) {
      notices.add(
          Notice.info(
              "there is no password, so everyone on this machine's own network may solve here, and nobody else; [Main] PassWd changes that"));
    }
    // A program on this machine reaches an address of its own from that address.
    String source =
        bound.isAnyLocalAddress() || (bound instanceof Inet4Address && bound.isLoopbackAddress())
            ? "127.0.0.1"
            : bound.getHostAddress();
    if (!filters.policy().admitsToolsFrom(source)) {
      notices.add(
          Notice.warning(
              "copt_clstool on this machine would connect from %s, which [ToolList] does not admit; add that to %s, and restart"
                  .formatted(source, filters.path())));
    }
    return notices;
  }

  /** Whether {@code [MemWhiteList]} frees a client from the automatic memory cap. */
  public boolean isMemoryExempt(Who who) {
    return filters.policy().memoryExemption(who).yes();
  }

  /** The rules of {@code [MemWhiteList]}, as text. */
  public List<String> memoryExemptRules() {
    return filters.policy().rules(FilterList.MEMORY).stream()
        .filter(ListedRule::enabled)
        .map(listed -> listed.rule().toString())
        .toList();
  }

  /** What this node logs in with at another. Ask for each try: {@code setpasswd} changes it. */
  public Credentials nodeCredentials() {
    return new Credentials(
            logins.password(),
            ownKey.map(Supplier::get),
            settings.login().nodePassword(),
            settings.tls())
        .withAdminPassword(settings.login().adminPassword());
  }

  /**
   * Whether the administrator of a child may read the jobs and history here. That takes this node's
   * {@code AdminPassWd} or, if there is none, a machine from which the tool may run here.
   */
  public boolean showsJobsTo(Caller child) {
    return logins.hasAdminPassword()
        ? child.knowsAdminPassword()
        : filters.policy().tool(child.who()).yes();
  }

  /**
   * Whether the administrator of a child could run the tool here too, so that a change which the
   * child passes up gives it no new right.
   */
  public boolean takesChangesFrom(Caller child) {
    return showsJobsTo(child) && filters.policy().tool(child.who()).yes();
  }

  /** Lets a node with one of these keys link from anywhere, without {@code NodePassWd}. */
  public void admitNodesWith(KeyRing issued) {
    nodeKeys = Optional.of(issued);
  }

  /** Sets where this node gets the key for each login at the root that submitted it. */
  public void joinWith(Supplier<PersonalKey> key) {
    ownKey = Optional.of(key);
  }

  public KeyRing keys() {
    return keys;
  }

  @Override
  public Optional<ServerTls> tls() {
    return tls;
  }

  @Override
  public LoginThrottle throttle() {
    return throttle;
  }

  @Override
  public Map<Wire.Secret, Scram.Verifier> admit(Caller caller, Collection<Wire.Secret> held) {
    FilterPolicy policy = filters.policy();
    return switch (caller.role()) {
      case ROLE_CLIENT -> {
        require(
            !policy.isStranger(caller.who()),
            caller,
            "the server has no password, so it serves only its own network, and not %s; to let you in, its administrator can "
                + FilterPolicy.WAYS_IN);
        // Which rule it was is for the administrator to know.
        require(
            policy.client(caller.who()).yes(),
            caller,
            "the server's filters do not admit %s; its administrator can see why with 'copt_clstool checkaccess'");
        yield logins.forClient(caller.user(), held);
      }
      case ROLE_TOOL -> {
        require(
            policy.tool(caller.who()).yes(),
            caller,
            "%s is not on the server's [ToolList]; run the tool on the server, or add a rule to its clsfilters.ini");
        yield logins.forTool(held);
      }
      case ROLE_NODE -> {
        Map<Wire.Secret, Scram.Verifier> demands = new EnumMap<>(Wire.Secret.class);
        demands.putAll(admitNode(caller, held, policy));
        demands.putAll(logins.forChildAsAdministrator(held));
        yield demands;
      }
      case ROLE_HOME -> {
        // A child does not list its parent or siblings. The ticket that must follow shows that the
        // tree sent this node here, and the job's owner passed the filters before it was issued.
        boolean trusted = !logins.hasNodePassword() || policy.node(caller.who()).yes();
        require(
            trusted || held.contains(Wire.Secret.SECRET_NODE_PASSWORD),
            caller,
            "%s may not run batch jobs here; give it this node's [Cluster] NodePassWd, or add it to [NodeList]");
        yield logins.forNode(trusted, held);
      }
      case ROLE_UNSPECIFIED, UNRECOGNIZED ->
          throw new Refusal(ErrorCode.PROTOCOL, "this server does not serve that role");
    };
  }

  private Map<Wire.Secret, Scram.Verifier> admitNode(
      Caller caller, Collection<Wire.Secret> held, FilterPolicy policy) {
    if (held.contains(Wire.Secret.SECRET_PERSONAL_KEY)) {
      return logins.forNodeWithKey(nodeKeys.flatMap(ring -> ring.find(caller.user())), held);
    }
    boolean listed = policy.node(caller.who()).yes();
    require(
        listed || (logins.hasNodePassword() && held.contains(Wire.Secret.SECRET_NODE_PASSWORD)),
        caller,
        "%s may not link as a node; add its address to [NodeList] in the parent's clsfilters.ini, or give both the same [Cluster] NodePassWd");
    return logins.forNode(listed, held);
  }

  @Override
  public void close() {
    subnetChecks.close();
  }

  private static void require(boolean admitted, Caller caller, String refusal) {
    if (!admitted) {
      throw new Refusal(ErrorCode.FILTERED, refusal.replace("%s", caller.toString()));
    }
  }
}
