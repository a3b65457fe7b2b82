package skiffmq;

import org.apache.rocketmq.client.exception.MQBrokerException;
import org.apache.rocketmq.client.exception.MQClientException;

/** An exception, with the response code and remark behind it where there are any. */
record Failure(String message, Integer code, String remark) {
  static Failure of(Throwable error) {
    var failure = new Failure(error.toString(), null, null);
    // Retries wrap the server's refusal, so the innermost code is the one from the wire.
    for (var cause = error; cause != null; cause = cause.getCause()) {
      if (cause instanceof MQBrokerException refusal) {
        failure = new Failure(failure.message, refusal.getResponseCode(), refusal.getErrorMessage());
      } else if (cause instanceof MQClientException refusal && refusal.getResponseCode() > 0) {
        failure = new Failure(failure.message, refusal.getResponseCode(), refusal.getErrorMessage());
      }
    }
    return failure;
  }
}
