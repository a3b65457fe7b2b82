package shop;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skiffmq.SkiffCluster;
import dev.skiffmq.SkiffTest;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.message.Message;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Configuration;

/** Its two subclasses share a context and run in either order, so the later one would find what the other has left. */
@SkiffTest(brokers = 1, topics = "orders", groups = "retrying", retryDelaysMs = 0)
@SpringBootTest(classes = RetryScheduleContract.Empty.class)
abstract class RetryScheduleContract {
  @Configuration
  static class Empty {}

  @Test
  void aClassBeginsWithTheRetryScheduleOfItsOptions(SkiffCluster cluster) throws Exception {
    CountDownLatch deliveries = new CountDownLatch(2);
    DefaultMQPushConsumer consumer = new DefaultMQPushConsumer("retrying");
    DefaultMQProducer producer = new DefaultMQProducer("retrying");
    consumer.setNamesrvAddr(cluster.nameServer());
    producer.setNamesrvAddr(cluster.nameServer());
    consumer.subscribe("orders", "*");
    consumer.registerMessageListener((MessageListenerConcurrently) (messages, context) -> {
      deliveries.countDown();
      return ConsumeConcurrentlyStatus.RECONSUME_LATER;
    });
    try {
      consumer.start();
      producer.start();
      producer.send(new Message("orders", new byte[] {1}));
      assertThat(deliveries.await(60, SECONDS)).as("a retry without delay").isTrue();
    } finally {
      consumer.shutdown();
      producer.shutdown();
    }
    cluster.setRetryDelays(Duration.ofHours(1));
  }
}

@ResourceLock("retry schedule")
class OneRetryScheduleTest extends RetryScheduleContract {}

@ResourceLock("retry schedule")
class OtherRetryScheduleTest extends RetryScheduleContract {}
