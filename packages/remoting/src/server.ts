export { reachableAddress } from './reachable-address.ts'
export { DEFAULT_HOST, openPort, type Caller, type HttpServer, type Port, type RemotingCaller } from './port.ts'
export { Gate, hangUp } from './gate.ts'
