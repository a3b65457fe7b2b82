/** A server loads its HTTP code for the first request, which would use up the deadline of a send on a busy machine. */
export async function untilHttpIsLoaded(addresses) {
  await Promise.all(addresses.map(async (address) => (await fetch(`http://${address}/healthz`)).text()))
}
