// Runs the built Consumer for a test, by the lines of JSON that src/peers/driver.ts describes. Its one job is startConsumer.
import { createRequire } from 'node:module'
import process from 'node:process'
import { createInterface } from 'node:readline'

const { Consumer } = createRequire(import.meta.url)('../../../../dist/index.cjs')
const [nameServer] = process.argv.slice(2)
const print = (value) => process.stdout.write(`${JSON.stringify(value)}\n`)
const questions = []

async function startConsumer({ id, name, group, topic, from, ordered }) {
  const consumer = await Consumer.connect({
    nameServer,
    group,
    topics: { [topic]: '*' },
    from,
    ordered,
    concurrency: 20,
  })
  await consumer.start(async ({ body, storedAt, ...rest }) => {
    const message = { ...rest, body: body.toString('base64'), storedAtMs: storedAt.getTime() }
    const verdict = await new Promise((answer) =>
      print({ question: questions.push(answer) - 1, listener: name, message }),
    )
    if (verdict !== 'done') throw new Error('The test asks for a redelivery.')
  })
  print({ id, result: {} })
}

for await (const line of createInterface({ input: process.stdin })) {
  const given = JSON.parse(line)
  if ('question' in given) questions[given.question](given.verdict)
  else void startConsumer(given)
}
process.exit(0)
