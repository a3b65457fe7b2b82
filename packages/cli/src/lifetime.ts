const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

/** Aborts when the process is told to stop. Told a second time, it stops the hard way. */
export function stopSignal(): AbortSignal {
  const controller = new AbortController()
  function stop(): void {
    for (const name of STOP_SIGNALS) process.off(name, stop)
    controller.abort()
  }
  for (const name of STOP_SIGNALS) process.on(name, stop)
  return controller.signal
}

export function untilAborted(signal: AbortSignal): Promise<unknown> {
  return signal.aborted ? Promise.resolve() : new Promise((resolve) => signal.addEventListener('abort', resolve))
}

/** Closes `resource` after `work`, however that ends. Node 20 has no `await using`. */
export async function closing<Resource extends { close(): Promise<void> }, Result>(
  resource: Resource | Promise<Resource>,
  work: (resource: Resource) => Promise<Result>,
): Promise<Result> {
  const opened = await resource
  try {
    return await work(opened)
  } finally {
    await opened.close()
  }
}
