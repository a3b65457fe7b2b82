package dev.skiffmq;

import java.util.concurrent.locks.ReentrantLock;

/** The cluster of a {@link SkiffTest}. Its tests take turns, so that none is reset by another. */
final class SharedCluster {
  final SkiffTest options;
  private final SkiffCluster cluster;
  private final ReentrantLock turn = new ReentrantLock(true);
  /** A cluster that nobody has had since its start or its last reset needs no reset. */
  private volatile boolean isUsed;
  private int springClasses;

  SharedCluster(SkiffTest options) {
    this.options = options;
    cluster = AnnotationOptions.builderFor(options).start();
    // The folder may hold the messages of an earlier class or run.
    isUsed = !options.data().isEmpty();
  }

  SkiffCluster use() {
    isUsed = true;
    return cluster;
  }

  /** Waits for the test that has the cluster, and resets it. Unless this throws, the same thread must call endTest. */
  void beginTest() {
    turn.lock();
    try {
      if (isUsed) cluster.reset();
      // A Spring application has the address already, and uses it without asking.
      isUsed = true;
    } catch (RuntimeException | Error error) {
      turn.unlock();
      throw error;
    }
  }

  void endTest() {
    turn.unlock();
  }

  /** Prepares it for another class, whose set-up runs before the first reset. A reset alone keeps the retry schedule. */
  void restore() {
    cluster.reset();
    cluster.setRetryDelays(AnnotationOptions.retryDelaysOf(options));
    isUsed = false;
  }

  synchronized void beginSpringClass() {
    springClasses++;
  }

  /** This restores at a class's end, since the next one's set-up can get the cluster from Spring without being seen. */
  synchronized void endSpringClass() {
    if (--springClasses > 0) return;
    try {
      restore();
    } catch (RuntimeException closedOrBroken) {
      // Either it has ended with its context, or the next test's reset says what is wrong.
    }
    // The application goes on using it.
    isUsed = true;
  }

  void close() {
    cluster.close();
  }
}
