export { startNameServer, type Extension, type NameServer, type NameServerOptions } from './name-server.ts'
export type { NameServerRole } from './role.ts'
export type { RosterEntry } from './roster.ts'
export { addressFor, type Asker } from './route-table.ts'
