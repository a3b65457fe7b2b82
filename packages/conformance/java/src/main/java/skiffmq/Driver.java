package skiffmq;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;

/** Runs the official client for a test: one JSON job per line of stdin, one JSON answer per line of stdout. */
public final class Driver {
  private static final Gson GSON = new Gson();
  private static final Map<String, Class<? extends Job>> JOBS =
      Map.of("produce", ProduceJob.class, "read", ReadJob.class, "admin", AdminJob.class);

  public static void main(String[] args) throws IOException {
    if (args.length != 1 || args[0].isBlank()) {
      // Without an address the client would ask a public host for one.
      throw new IllegalArgumentException("usage: Driver NAME_SERVER");
    }
    var answers = new PrintStream(System.out, true, StandardCharsets.UTF_8);
    System.setOut(System.err); // Libraries log to stdout.

    var jobs = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    try (var clients = new Clients(args[0])) {
      for (String line = jobs.readLine(); line != null; line = jobs.readLine()) {
        answers.println(GSON.toJson(answer(line, clients)));
      }
    }
    System.exit(0);
  }

  private static Map<String, Object> answer(String line, Clients clients) {
    try {
      var json = GSON.fromJson(line, JsonObject.class);
      var job = GSON.fromJson(json, JOBS.get(json.get("job").getAsString()));
      return Map.of("result", job.run(clients));
    } catch (Exception error) {
      return Map.of("error", Failure.of(error));
    }
  }
}
