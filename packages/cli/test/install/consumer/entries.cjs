/* global console */
const assert = require('node:assert/strict')

// `skiffmq/vitest` loads only inside vitest, so its own suite covers it.
async function main() {
  const names = {}
  for (const entry of ['skiffmq', 'skiffmq/testing', 'skiffmq/testcontainers']) {
    const [required, imported] = [require(entry), await import(entry)]
    names[entry] = Object.keys(required).sort()
    for (const name of names[entry]) assert.equal(imported[name], required[name])
  }
  await assert.rejects(require('skiffmq/testing').startCluster({ brokers: 0 }), require('skiffmq').SkiffError)
  assert.ok(
    new (require('skiffmq/testcontainers').SkiffContainer)() instanceof require('testcontainers').GenericContainer,
  )
  console.log(JSON.stringify(names))
}
main()
