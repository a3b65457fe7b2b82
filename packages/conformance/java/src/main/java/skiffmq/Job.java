package skiffmq;

/** One line of input. Its members are filled from the JSON, and what it returns is printed as JSON. */
interface Job {
  Object run(Clients clients) throws Exception;
}
