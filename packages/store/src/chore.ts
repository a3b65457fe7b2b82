/** Wraps background work so that it never overlaps itself, and reports only the first of a run of failures. */
export function chore(work: () => Promise<void>, report: (error: unknown) => void): () => void {
  let running = false
  let failing = false
  function failed(error: unknown): void {
    if (!failing) report(error)
    failing = true
  }
  return () => {
    if (running) return
    running = true
    void work()
      .then(() => (failing = false), failed)
      .finally(() => (running = false))
  }
}
