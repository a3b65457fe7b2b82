/** `lost`: acknowledged but not stored. `duplicates`: copies beyond the first. Each message's body is its own. */
export function tally(
  acknowledged: readonly string[],
  stored: readonly string[],
): { lost: number; duplicates: number } {
  const distinct = new Set(stored)
  return { lost: acknowledged.filter((body) => !distinct.has(body)).length, duplicates: stored.length - distinct.size }
}
