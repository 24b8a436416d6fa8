package coptcluster.tool.admin;

import java.util.List;

/** The commands as the tool lists them. The server is what carries them out. */
public final class ToolCommands {
  /** Each is a name and then its parameters. */
  public static final List<String> USAGES =
      List.of(
          "addblackrule <127.0.0.1/20[-user@machine]>",
          "addwhiterule <127.0.*.*[+user@machine]>",
          "addmemexempt <127.0.*.*[+user@machine]>",
          "delmemexempt <127.0.*.*[+user@machine]>",
          "addreservation name= tokens= start=<now|+30m|22:00|2027-01-31T22:00> duration=<2h> 'users=<ann;bob>' [group=] [repeat=daily|weekly] [zone=] [lead=1h]",
          "adduser <name>",
          "canceljob <JobID> | user=<name> [sweep=<name>]",
          "checkaccess <ip> <user@machine>",
          "completion",
          "deletejob <JobID>",
          "delreservation <name>",
          "deluser <name>",
          "dismissnode <host:port>",
          "drain [--wait]",
          "elim [name=copt_tokens] [interval=15]",
          "endsession <ThreadID|SessionID|user@machine>",
          "getbatch [user=] [sweep=] [state=] [search=] [after=] [limit=] [--all]",
          "getfilters",
          "gethistory [search=] [user=] [status=] [kind=] [node=] [engine=] [job=] [since=] [until=] [fold=true] [loop=] [limit=] [--all]",
          "getinfo [--all]",
          "getjobs [--all]",
          "getnodes [--all]",
          "getqueue [--all]",
          "getreservations",
          "getresources",
          "getusage [user=] [status=] [since=] [until=] [--all]",
          "getusers",
          "interrupt <ThreadID|JobID>",
          "reclaim <NodeID>",
          "reload",
          "resetfilters",
          "resume",
          "setmemguard <on|off>",
          "setmemlimitauto <on|off>",
          "setmemevictpolicy <largest|longest|youngest|random>",
          "setparent <xxx:7878|none>",
          "setpasswd <xxx>",
          "settoken <num>",
          "toggleblackrule <n-th>",
          "togglewhiterule <n-th>",
          "writefilters");

  private ToolCommands() {}

  public static List<String> names() {
    return USAGES.stream().map(usage -> usage.split(" ", 2)[0]).toList();
  }

  static String listing() {
    return """
        COPT Cluster Managing Tool

        copt_clstool [-s server ip] [-p port] [-x passwd] [--json] command <param>

        commands are:   \
        """
        + String.join("\n" + " ".repeat(16), USAGES)
        + """


        At the root, --node host:port runs a command on that node of the cluster.
        The password may also come from --password-file FILE, COPT_CLUSTER_PASSWD or a prompt.
        For TLS, give --ca-file FILE and, if the server wants them, --cert-file and --certkey-file;
        without these, the CaFile, CertFile and CertkeyFile of client.ini apply.\
        """;
  }
}
