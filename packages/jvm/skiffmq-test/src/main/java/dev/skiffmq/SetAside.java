package dev.skiffmq;

import java.time.Instant;
import java.util.List;

/** The end of a replica's log that its master did not have. It is kept in that replica's folder, and is never served. */
public final class SetAside extends Value {
  SetAside(Json json) {
    super(json);
  }

  /** Returns the present id of the replica that has it. */
  public int replica() {
    return json.integer("replica");
  }

  /** Returns when it was set aside. */
  public Instant at() {
    return Instant.ofEpochMilli(json.number("at"));
  }

  /** Returns where it is, from the replica's folder. */
  public String path() {
    return json.text("path");
  }

  public long bytes() {
    return json.number("bytes");
  }

  /** Returns how many messages it has. {@link #messages} may list only the first of them. */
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
