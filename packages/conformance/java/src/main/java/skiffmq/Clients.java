package skiffmq;

import java.util.ArrayList;
import java.util.List;
import org.apache.rocketmq.client.ClientConfig;
import org.apache.rocketmq.client.producer.DefaultMQProducer;

/** What the clients of one driver share: a name server and a lifetime. */
final class Clients implements AutoCloseable {
  final String nameServer;
  DefaultMQProducer latestProducer;
  private final List<Runnable> shutdowns = new ArrayList<>();
  private int count;

  Clients(String nameServer) {
    this.nameServer = nameServer;
  }

  /** Clients with the same id share connections and cached routes, so each gets its own. */
  void configure(ClientConfig client) {
    client.setNamesrvAddr(nameServer);
    client.setClientIP("127.0.0.1");
    client.setInstanceName("driver-" + ProcessHandle.current().pid() + "-" + ++count);
  }

  void atExit(Runnable shutdown) {
    shutdowns.add(shutdown);
  }

  @Override
  public void close() {
    shutdowns.forEach(Runnable::run);
  }
}
