// These remove entries from a map that is keyed by `groupQueueKey`. They read every key, since a deletion is rare.

export function forgetQueue(map: Map<string, unknown>, topic: string, queueId: number): void {
  const end = ` ${topic} ${queueId}`
  for (const key of map.keys()) if (key.endsWith(end)) map.delete(key)
}

export function forgetGroup(map: Map<string, unknown>, group: string): void {
  const start = `${group} `
  for (const key of map.keys()) if (key.startsWith(start)) map.delete(key)
}
