package dev.skiffmq;

import java.util.Arrays;
import java.util.Optional;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.AfterTestExecutionCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ExtensionContext.Store.CloseableResource;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.platform.commons.support.AnnotationSupport;
import org.opentest4j.TestAbortedException;

/** Carries out {@link SkiffTest} in JUnit. It loads {@link SpringTests} only for a Spring test, so Spring may be absent. */
final class SkiffExtension implements BeforeEachCallback, AfterTestExecutionCallback, AfterEachCallback, ParameterResolver {
  private static final Namespace NAMESPACE = Namespace.create(SkiffExtension.class);
  private static final String SPRING_EXTENSION = "org.springframework.test.context.junit.jupiter.SpringExtension";

  @Override
  public void beforeEach(ExtensionContext test) {
    SharedCluster shared = clusterOf(test);
    shared.beginTest();
    test.getStore(NAMESPACE).put(SharedCluster.class, shared);
  }

  /** This comes before the {@code @AfterEach} methods, which may close the consumers that are to be explained. */
  @Override
  public void afterTestExecution(ExtensionContext test) {
    test.getExecutionException()
        .filter(failure -> !(failure instanceof TestAbortedException))
        .ifPresent(failure -> Explanation.addTo(failure, clusterOf(test).use()));
  }

  @Override
  public void afterEach(ExtensionContext test) {
    SharedCluster shared = test.getStore(NAMESPACE).remove(SharedCluster.class, SharedCluster.class);
    if (shared != null) shared.endTest();
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    // JUnit refuses a parameter that two extensions offer.
    return parameter.getParameter().getType() == SkiffCluster.class
        && !(isSpringTest(context) && SpringTests.autowires(parameter, context));
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return clusterOf(context).use();
  }

  private static SharedCluster clusterOf(ExtensionContext context) {
    SkiffTest annotation = null;
    ExtensionContext outermost = context;
    for (ExtensionContext at = context; at.getTestClass().isPresent(); at = at.getParent().get()) {
      if (annotation == null) annotation = AnnotationSupport.findAnnotation(at.getTestClass(), SkiffTest.class).orElse(null);
      outermost = at;
    }
    if (isSpringTest(context)) {
      SharedCluster shared = SpringTests.clusterOf(context);
      return outermost.getStore(NAMESPACE).getOrComputeIfAbsent(shared, SpringUse::new, SpringUse.class).cluster;
    }
    if (annotation == null) throw new ExtensionConfigurationException("@SkiffTest belongs on the test class.");
    // JUnit closes the pool after the last test, and a lease after its class.
    ClusterPool pool = context.getRoot().getStore(NAMESPACE)
        .getOrComputeIfAbsent(ClusterPool.class, type -> new ClusterPool(), ClusterPool.class);
    return outermost.getStore(NAMESPACE).getOrComputeIfAbsent(annotation, pool::lease, ClusterPool.Lease.class).cluster();
  }

  private static boolean isSpringTest(ExtensionContext context) {
    Optional<Class<?>> testClass = context.getTestClass();
    if (!testClass.isPresent()) return false;
    for (ExtendWith extensions : AnnotationSupport.findRepeatableAnnotations(testClass.get(), ExtendWith.class)) {
      if (Arrays.stream(extensions.value()).anyMatch(type -> type.getName().equals(SPRING_EXTENSION))) return true;
    }
    return isSpringTest(context.getParent().get());
  }

  /** One test class's use of a context's cluster. JUnit closes it after the class, as it does a lease. */
  private static final class SpringUse implements CloseableResource, AutoCloseable {
    final SharedCluster cluster;

    SpringUse(SharedCluster cluster) {
      this.cluster = cluster;
      cluster.beginSpringClass();
    }

    @Override
    public void close() {
      cluster.endSpringClass();
    }
  }
}
