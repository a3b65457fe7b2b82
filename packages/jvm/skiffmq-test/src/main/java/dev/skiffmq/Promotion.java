package dev.skiffmq;

import java.util.List;

/** What a promotion is known to have lost. */
public final class Promotion extends Value {
  Promotion(Json json) {
    super(json);
  }

  /** It is false if the old master is down. What only that has is in {@link BrokerState#setAside} once it has returned. */
  public boolean isComplete() {
    return json.flag("isComplete");
  }

  /** Returns how many messages are known to be lost. {@link #messages} may list only the first of them. */
  public long count() {
    return json.number("count");
  }

  public List<LostMessage> messages() {
    return json.objects("messages", LostMessage::new);
  }

  /** Returns the delayed messages that the master delivers, because it does not have their recalls. */
  public List<LostMessage> undoneRecalls() {
    return json.objects("undoneRecalls", LostMessage::new);
  }

  /** Returns the resets of groups' offsets that the master does not have. */
  public List<UndoneReset> undoneResets() {
    return json.objects("undoneResets", UndoneReset::new);
  }
}
