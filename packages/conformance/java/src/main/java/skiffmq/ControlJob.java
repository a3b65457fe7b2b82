package skiffmq;

import java.util.Map;
import org.apache.rocketmq.client.consumer.DefaultLitePullConsumer;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.message.MessageQueue;

/** Acts on a client that the test has named. */
record ControlJob(String name, String action, MessageQueue queue, long offset) implements Job {
  @Override
  public Object run(Clients clients) throws Exception {
    var client = clients.named.get(name);
    switch (action) {
      case "pause" -> ((DefaultMQPushConsumer) client).suspend();
      case "resume" -> ((DefaultMQPushConsumer) client).resume();
      case "seek" -> ((DefaultLitePullConsumer) client).seek(queue, offset);
      case "close" -> {
        clients.named.remove(name);
        if (client instanceof DefaultMQPushConsumer consumer) consumer.shutdown();
        if (client instanceof DefaultLitePullConsumer consumer) consumer.shutdown();
        if (client instanceof DefaultMQProducer producer) producer.shutdown();
      }
      default -> throw new IllegalArgumentException("unknown action " + action);
    }
    return Map.of();
  }
}
