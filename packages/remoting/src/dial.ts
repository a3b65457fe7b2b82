import { connect } from 'node:net'
import { parseAddress, silentLogger } from '@skiffmq/protocol'
import { Connection, type ConnectionOptions } from './connection.ts'
import { dispatcher, type Dispatch } from './dispatcher.ts'

export const CONNECT_TIMEOUT_MS = 3000

export interface DialOptions extends Omit<ConnectionOptions, 'serve'> {
  /** Answers the server's requests. By default they are all refused as unsupported. */
  dispatch?: Dispatch<undefined> | undefined
}

/** Returns at once. Calls wait for the socket to connect, and fail if it does not. */
export function dial(
  address: string,
  { clock, encoding, dispatch = dispatcher({}, silentLogger) }: DialOptions,
): Connection {
  const socket = connect(parseAddress(address))
  const connection = new Connection(socket, { clock, encoding, serve: (request) => dispatch(request, undefined) })
  const cancelTimeout = clock.after(CONNECT_TIMEOUT_MS, () => {
    connection.close(new Error(`no connection within ${CONNECT_TIMEOUT_MS} ms`))
  })
  socket.once('connect', cancelTimeout).once('close', cancelTimeout)
  return connection
}
