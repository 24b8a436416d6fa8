package coptcluster.server.tree;

import com.google.protobuf.InvalidProtocolBufferException;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Wire;
import coptcluster.server.scheduling.AllocationPart;
import coptcluster.server.scheduling.TreeMessage;
import java.util.List;
import java.util.Optional;

/** The schedulers' messages on the wire. One that this release does not know is read as empty. */
final class TreeCodec {
  private TreeCodec() {}

  static TreeWire.NodeFrame toFrame(TreeMessage.Up message) {
    TreeWire.Routed.Builder routed = TreeWire.Routed.newBuilder().addAllRoute(message.route());
    TreeMessage.ToRoot body = message.body();
    if (body instanceof TreeMessage.Report report) {
      BookCodec.set(routed.setReport(StatusCodec.toWire(report.status())), report.book());
    } else if (body instanceof TreeMessage.ChildLost lost) {
      routed.setChildLost(lost.child());
    } else if (body instanceof TreeMessage.Enqueue enqueue) {
      routed
          .setRequestId(enqueue.request().id())
          .setWant(
              TreeWire.WantMessage.newBuilder()
                  .setRequest(StatusCodec.toWire(enqueue.request()))
                  .setWaitedMillis(enqueue.waitedMillis())
                  .setPatient(enqueue.accepted()));
    } else if (body instanceof TreeMessage.Withdraw withdraw) {
      routed.setRequestId(withdraw.requestId()).setWithdraw(true);
    } else if (body instanceof TreeMessage.Unclaimed unclaimed) {
      routed
          .setRequestId(unclaimed.requestId())
          .setUnclaimed(
              TreeWire.TicketMessage.newBuilder()
                  .setNode(unclaimed.node())
                  .setTicket(unclaimed.ticket()));
    } else if (body instanceof TreeMessage.Answer answer) {
      routed
          .setRequestId(answer.requestId())
          .setAnswer(
              TreeWire.AnswerMessage.newBuilder()
                  .setOffer(answer.offer())
                  .setTicket(answer.ticket())
                  .setHolding(answer.tokenNumber())
                  .setFiltered(answer.filtered())
                  .setStatus(StatusCodec.toWire(answer.status())));
    } else {
      throw new IllegalStateException("no wire form for " + body);
    }
    return TreeWire.NodeFrame.newBuilder().setRouted(routed).build();
  }

  static TreeWire.NodeFrame toFrame(TreeMessage.Down message) {
    TreeWire.Routed.Builder routed = TreeWire.Routed.newBuilder().addAllRoute(message.route());
    TreeMessage.ToNode body = message.body();
    if (body instanceof TreeMessage.Acknowledged acknowledged) {
      routed
          .setAcknowledged(acknowledged.membership())
          .setDefaultEngine(acknowledged.defaultEngine())
          .setBookDigest(acknowledged.bookDigest())
          .setMetDigest(acknowledged.metDigest());
      BookCodec.set(routed, acknowledged.book());
    } else if (body instanceof TreeMessage.Offer offer) {
      routed
          .setRequestId(offer.request().id())
          .setDefaultEngine(offer.defaultEngine())
          .setOffer(
              TreeWire.OfferMessage.newBuilder()
                  .setRequest(StatusCodec.toWire(offer.request()))
                  .setOffer(offer.offer()));
    } else if (body instanceof TreeMessage.AskYield) {
      routed.setCrowded(true);
    } else if (body instanceof TreeMessage.Displace order) {
      routed.setDisplace(
          TreeWire.DisplaceMessage.newBuilder()
              .setNumber(order.number())
              .setReservation(order.reservation()));
    } else if (body instanceof TreeMessage.Revoke revoke) {
      routed.setRevoke(revoke.ticket());
    } else if (body instanceof TreeMessage.Placed placed) {
      routed
          .setRequestId(placed.requestId())
          .setPlaced(
              TreeWire.TicketMessage.newBuilder()
                  .setNode(placed.node())
                  .setAddress(placed.address())
                  .setTicket(placed.ticket()));
    } else if (body instanceof TreeMessage.Allocated allocated) {
      routed
          .setRequestId(allocated.requestId())
          .setAllotted(
              TreeWire.AllottedMessage.newBuilder()
                  .addAllParts(allocated.parts().stream().map(TreeCodec::toWire).toList()));
    } else if (body instanceof TreeMessage.Owed owed) {
      routed.setOwed(HoldingsCodec.toWire(owed.debts()));
    } else if (body instanceof TreeMessage.Enqueued enqueued) {
      routed
          .setRequestId(enqueued.requestId())
          .setEnqueued(
              TreeWire.EnqueuedMessage.newBuilder()
                  .setMembership(enqueued.membership())
                  .setPlace(enqueued.place())
                  .setQueueSize(enqueued.queueSize())
                  .setReason(enqueued.reason())
                  .setSoon(enqueued.soon()));
    } else if (body instanceof TreeMessage.Rejected rejected) {
      routed
          .setRequestId(rejected.requestId())
          .setRejected(
              TreeWire.RejectedMessage.newBuilder()
                  .setCode(rejected.code().number())
                  .setMessage(rejected.message()));
    } else {
      throw new IllegalStateException("no wire form for " + body);
    }
    return TreeWire.NodeFrame.newBuilder().setRouted(routed).build();
  }

  static Optional<TreeMessage.Up> up(TreeWire.Routed routed) {
    String id = routed.getRequestId();
    TreeWire.WantMessage enqueue = routed.getWant();
    TreeWire.AnswerMessage answer = routed.getAnswer();
    TreeMessage.ToRoot body =
        switch (routed.getBodyCase()) {
          case REPORT ->
              new TreeMessage.Report(
                  StatusCodec.fromWire(routed.getReport()), BookCodec.fromWire(routed));
          case CHILD_LOST -> new TreeMessage.ChildLost(routed.getChildLost());
          case WANT ->
              new TreeMessage.Enqueue(
                  StatusCodec.fromWire(id, enqueue.getRequest()),
                  Math.max(0, enqueue.getWaitedMillis()),
                  enqueue.getPatient());
          case WITHDRAW -> new TreeMessage.Withdraw(id);
          case UNCLAIMED ->
              new TreeMessage.Unclaimed(
                  id, routed.getUnclaimed().getNode(), routed.getUnclaimed().getTicket());
          case ANSWER ->
              new TreeMessage.Answer(
                  id,
                  answer.getOffer(),
                  answer.getTicket(),
                  answer.getHolding(),
                  answer.getFiltered(),
                  StatusCodec.fromWire(answer.getStatus()));
          default -> null;
        };
    return body == null
        ? Optional.empty()
        : Optional.of(new TreeMessage.Up(List.copyOf(routed.getRouteList()), body));
  }

  static Optional<TreeMessage.Down> down(TreeWire.Routed routed) {
    String id = routed.getRequestId();
    TreeWire.TicketMessage placed = routed.getPlaced();
    TreeWire.EnqueuedMessage enqueued = routed.getEnqueued();
    TreeMessage.ToNode body =
        switch (routed.getBodyCase()) {
          case ACKNOWLEDGED ->
              new TreeMessage.Acknowledged(
                  routed.getAcknowledged(),
                  routed.getDefaultEngine(),
                  routed.getBookDigest(),
                  routed.getMetDigest(),
                  BookCodec.fromWire(routed));
          case OFFER ->
              new TreeMessage.Offer(
                  StatusCodec.fromWire(id, routed.getOffer().getRequest()),
                  routed.getOffer().getOffer(),
                  routed.getDefaultEngine());
          case CROWDED -> new TreeMessage.AskYield();
          case DISPLACE ->
              new TreeMessage.Displace(
                  routed.getDisplace().getNumber(), routed.getDisplace().getReservation());
          case REVOKE -> new TreeMessage.Revoke(routed.getRevoke());
          case PLACED ->
              new TreeMessage.Placed(id, placed.getNode(), placed.getAddress(), placed.getTicket());
          case ALLOTTED ->
              new TreeMessage.Allocated(
                  id,
                  routed.getAllotted().getPartsList().stream().map(TreeCodec::fromWire).toList());
          case OWED -> new TreeMessage.Owed(HoldingsCodec.fromWire(routed.getOwed()));
          case ENQUEUED ->
              new TreeMessage.Enqueued(
                  enqueued.getMembership(),
                  id,
                  enqueued.getPlace(),
                  enqueued.getQueueSize(),
                  enqueued.getReason(),
                  enqueued.getSoon());
          case REJECTED ->
              new TreeMessage.Rejected(
                  id,
                  ErrorCode.of(routed.getRejected().getCode()),
                  routed.getRejected().getMessage());
          default -> null;
        };
    return body == null
        ? Optional.empty()
        : Optional.of(new TreeMessage.Down(List.copyOf(routed.getRouteList()), body));
  }

  private static TreeWire.TicketMessage toWire(AllocationPart part) {
    return TreeWire.TicketMessage.newBuilder()
        .setNode(part.node())
        .setAddress(part.address())
        .setTicket(part.ticket())
        .setTokens(part.tokens())
        .build();
  }

  private static AllocationPart fromWire(TreeWire.TicketMessage part) {
    return new AllocationPart(
        part.getNode(), part.getAddress(), part.getTicket(), part.getTokens());
  }

  static TreeWire.NodeFrame unwrap(Wire.Frame frame) {
    try {
      if (frame.hasNode()) {
        return TreeWire.NodeFrame.parseFrom(frame.getNode());
      }
    } catch (InvalidProtocolBufferException e) {
      throw new Refusal(ErrorCode.PROTOCOL, "a node's message is malformed", e);
    }
    throw new Refusal(ErrorCode.FORBIDDEN, "a node may not send " + frame.getBodyCase());
  }
}
