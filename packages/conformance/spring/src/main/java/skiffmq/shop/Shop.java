package skiffmq.shop;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** An ordinary application, which a test drives: a JSON job per line of stdin, a JSON answer per line of stdout. */
@SpringBootApplication
public class Shop {
  public record Order(int id, String city) {}

  public static void main(String[] args) throws IOException {
    if (System.getProperty("rocketmq.name-server", "").isBlank()) {
      // Without an address the client would ask a public host for one.
      throw new IllegalArgumentException("Set the property rocketmq.name-server.");
    }
    var answers = new PrintStream(System.out, true, StandardCharsets.UTF_8);
    System.setOut(System.err); // Spring logs to stdout.

    var context = SpringApplication.run(Shop.class, args);
    var json = context.getBean(ObjectMapper.class);
    var jobs = context.getBean(Jobs.class);
    var lines = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      answers.println(json.writeValueAsString(answer(jobs, json.readValue(line, Jobs.Job.class))));
    }
    Runtime.getRuntime().halt(0);
  }

  private static Map<String, Object> answer(Jobs jobs, Jobs.Job job) {
    try {
      return Map.of("id", job.id(), "result", jobs.run(job));
    } catch (Exception error) {
      return Map.of("id", job.id(), "error", Map.of("message", error.toString()));
    }
  }
}
