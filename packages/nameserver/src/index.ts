export { startNameServer, type NameServer, type NameServerOptions } from './name-server.ts'
