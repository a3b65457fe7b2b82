export { startBroker, type Broker, type BrokerOptions, type BrokerSettings } from './broker.ts'
