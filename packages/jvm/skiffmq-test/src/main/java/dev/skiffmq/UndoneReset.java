package dev.skiffmq;

/** A reset of a group's offset in one queue, which the present master does not have. */
public final class UndoneReset extends Value {
  UndoneReset(Json json) {
    super(json);
  }

  public String group() {
    return json.text("group");
  }

  public String topic() {
    return json.text("topic");
  }

  public int queueId() {
    return json.integer("queueId");
  }

  /** Returns where the reset had put the group. */
  public long offset() {
    return json.number("offset");
  }
}
