import Table from 'cli-table3'

/** The arguments make no sense together. It ends the program with status 2. */
export class UsageError extends Error {}

const ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' }
/** Control characters, and the marks that turn the direction of text around. */
const UNPRINTABLE = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu

/** Text from a message or a server, with whatever a terminal would obey written out. JSON stays valid JSON. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (char) => ESCAPES[char] ?? `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`)
}

export function printLine(text: string): void {
  process.stdout.write(`${printable(text)}\n`)
}

export function printJson(value: unknown): void {
  printLine(JSON.stringify(value))
}

/** For a stream of output: waits until the reader has taken it, and gives false once there is no reader. */
export function printPaced(chunk: string | Buffer): Promise<boolean> {
  return new Promise((resolve) => process.stdout.write(chunk, (error) => resolve(!error)))
}

const BORDERS = ['top', 'top-mid', 'top-left', 'top-right', 'bottom', 'bottom-mid', 'bottom-left', 'bottom-right']
  .concat('left', 'left-mid', 'mid', 'mid-mid', 'right', 'right-mid', 'middle')
  .map((name): [string, string] => [name, ''])

export function printTable(head: string[], rows: (string | number)[][]): void {
  const style = { head: [], border: [], 'padding-left': 0, 'padding-right': 2 }
  const table = new Table({ head, chars: Object.fromEntries(BORDERS), style })
  for (const row of rows) table.push(row.map((cell) => printable(String(cell))))
  process.stdout.write(`${table.toString().replace(/ +$/gm, '')}\n`)
}
