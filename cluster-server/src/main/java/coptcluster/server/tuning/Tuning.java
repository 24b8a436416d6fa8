package coptcluster.server.tuning;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.run.Outcome;
import coptcluster.model.run.StopReason;
import coptcluster.server.compound.CompoundWire.CompoundState;
import coptcluster.server.compound.Crew;
import coptcluster.server.compound.Place;
import coptcluster.server.compound.Strategy;
import coptcluster.server.compound.Subject;
import java.util.List;
import java.util.Optional;

/** A tuning run. */
public final class Tuning implements Strategy {
  public Tuning(List<Subject> subjects, CompoundState earlier, Crew crew) {}

  @Override
  public List<Wish> wishes() {
    return List.of();
  }

  @Override
  public Optional<Assignment> assign(int part, Place place) {
    return Optional.empty();
  }

  @Override
  public void ended(int part, Outcome outcome) {
    outcome.close();
  }

  @Override
  public void failed(int part, Refusal cause) {}

  @Override
  public void lost(int part, String cause) {}

  @Override
  public void stop(StopReason reason) {}

  @Override
  public Optional<Outcome> outcome() {
    throw new Refusal(ErrorCode.UNSUPPORTED, "this server cannot tune");
  }
}
