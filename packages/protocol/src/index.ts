export * from './cluster/address.ts'
export * from './controls/chaos.ts'
export * from './cluster/cluster-changes.ts'
export * from './controls/control-commands.ts'
export * from './controls/controls.ts'
export {
  describeScope,
  ENDED_FAULTS_MAX,
  isSameFault,
  oneTagSchema,
  type Counted,
  type FaultScope,
} from './controls/fault-scope.ts'
export {
  getParameterSchemas,
  listParameters,
  type Control,
  type ControlMethods,
  type ControlParameter,
  type ControlRequest,
  type ControlTable,
} from './controls/rows.ts'
export { REDRIVE_PRODUCER_GROUP, REDRIVEN_AHEAD_MAX } from './groups/redrives.ts'
export type { SlaveRead } from './groups/slave-reads.ts'
export { rulesSummarySchema, type BrokerTraffic } from './cluster/console-commands.ts'
export * from './controls/group-faults.ts'
export * from './questions/explanations.ts'
export * from './questions/history.ts'
export {
  checksumsSchema,
  configEntriesSchema,
  peersSchema,
  termsSchema,
  type ConfigEntry,
  type StoredPeers,
} from './cluster/link-commands.ts'
export * from './cluster/names.ts'
export * from './controls/rebalance-commands.ts'
export * from './cluster/registration.ts'
export * from './cluster/replica-text.ts'
export * from './cluster/replicas.ts'
export * from './rules/requirement-notes.ts'
export * from './rules/requirements.ts'
export * from './cluster/route.ts'
export * from './rules/rule-values.ts'
export * from './rules/rules.ts'
export * from './questions/similar-names.ts'
export * from './cluster/topic.ts'
export * from './cluster/users.ts'
export * from './questions/waiting.ts'
export * from './commands.ts'
export * from './errors.ts'
export * from './groups/assignment.ts'
export { INIT_AT_OLDEST, readPopped } from './groups/pop-commands.ts'
export * from './groups/progress.ts'
export { NO_FINGERPRINT, PullFlag } from './groups/commands.ts'
export * from './groups/group-config.ts'
export * from './groups/membership.ts'
export * from './groups/receipt-handle.ts'
export * from './groups/subscription.ts'
export * from './limits.ts'
export * from './messages/batch.ts'
export * from './messages/message-json.ts'
export * from './messages/checksums.ts'
export * from './messages/compression.ts'
export * from './messages/delays.ts'
export * from './messages/ids.ts'
export * from './messages/properties.ts'
export * from './messages/record.ts'
export * from './messages/stored-message.ts'
export * from './wire/command.ts'
export * from './wire/cursor.ts'
export * from './wire/edited-json.ts'
export * from './wire/fastjson.ts'
export * from './wire/frame-codec.ts'
export * from './wire/frame-splitter.ts'
export * from './wire/frame.ts'
export { HeaderFields } from './wire/header-fields.ts'
export * from './wire/response-codes.ts'
export * from './wire/schema.ts'
export { DEFAULT_REGION } from './wire/send-codec.ts'
export * from './wire/send-frame.ts'
export * from './wire/unserved.ts'
export * from './wire/signatures.ts'
