package coptcluster.server.tree;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import coptcluster.model.Refusal;
import coptcluster.protocol.Wire;
import coptcluster.server.command.Invocation;
import coptcluster.server.command.Json;
import coptcluster.server.command.Reply;
import coptcluster.server.network.Caller;
import coptcluster.server.provision.ProvisionWire;
import coptcluster.server.provision.RootQueries;
import java.net.InetAddress;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The literals are what released nodes send and expect. */
class QueryCodecTest {
  private static final Caller NODE =
      new Caller(Wire.Role.ROLE_NODE, InetAddress.getLoopbackAddress(), "copt-a-b", "n1");

  private static Reply checkIn(String argument) {
    return RootQueries.CHECK_IN
        .toCommand((caller, checkIn) -> new RootQueries.CheckedIn(1000 * checkIn.getNumber()))
        .run(new Invocation(NODE, "checkin", List.of(argument)));
  }

  private static NodeReply answer(String json) {
    return NodeReply.of(TreeWire.NodeAnswer.newBuilder().setJson(json).build());
  }

  @Test
  void aMessageIsOneArgumentAndARecordIsTheFacts() {
    ProvisionWire.CheckIn seventh = ProvisionWire.CheckIn.newBuilder().setNumber(7).build();

    assertThat(RootQueries.CHECK_IN.toInvocation(NODE, seventh))
        .isEqualTo(new Invocation(NODE, "checkin", List.of("CAc=")));
    assertThat(Json.write(checkIn("CAc=").facts())).isEqualTo("{\"millisLeft\":7000}");
  }

  @Test
  void anAnswerMayLackAFactOrHaveMore() {
    assertThat(RootQueries.CHECK_IN.read(answer("{}")).millisLeft()).isNull();
    assertThat(RootQueries.CHECK_IN.read(answer("{\"millisLeft\":5,\"more\":1}")).millisLeft())
        .isEqualTo(5);
  }

  @Test
  void whatIsMalformedIsRefused() {
    assertThatThrownBy(() -> checkIn("?"))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("malformed");
    assertThatThrownBy(() -> RootQueries.CHECK_IN.read(answer("{\"millisLeft\":[]}")))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("malformed");
  }

  @Test
  void yesIsALineAndNoIsNone() {
    assertThat(QueryCodec.YES_OR_NO.write().apply(true).lines()).containsExactly("here");
    assertThat(QueryCodec.YES_OR_NO.write().apply(false).lines()).isEmpty();
  }
}
