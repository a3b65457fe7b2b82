import { Malformed } from '@skiffmq/protocol'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseSql } from './sql.ts'

const message = new Map(
  Object.entries({
    TAGS: 'paid',
    region: 'eu-west',
    name: "O'Hara",
    count: '5',
    limit: '10',
    price: '9.5',
    big: '9007199254740993',
    rush: 'True',
  }),
)

/** A filter only says whether it matches; its negation tells the other outcomes apart. */
function outcome(expression) {
  if (parseSql(expression)(message)) return true
  if (parseSql(`NOT (${expression})`)(message)) return false
  return parseSql(`(${expression}) OR TRUE`)(message) ? 'unknown' : 'fails'
}

test.each([
  ["TAGS = 'paid'", true],
  ["TAGS = 'Paid'", false],
  ["tags = 'paid'", 'unknown'],
  ["TAGS is not null and TAGS in ('new', 'paid')", true],
  ["name = 'O''Hara'", true],
  ["region <> 'eu-west'", false],
  ["absent <> 'x'", 'unknown'],
  ["'x' = absent", false],
  ['absent = missing', true],
  ['count = 5', true],
  ['count = 5.0', true],
  ["count = '5.0'", false],
  ['count > 4 AND count >= 5 AND count <= 5 AND count < 6', true],
  ['count > 5 OR count >= 6 OR count <= 4 OR count < 5', false],
  ['count > -1', true],
  ['count < limit', true],
  ['price > 9.0', true],
  ['price < 1E1', true],
  ['price > 9', 'fails'],
  ['region > 1', 'fails'],
  ['region > count', 'fails'],
  ['big > 9007199254740992', true],
  ['big > 2147483648', true],
  ['big > 2147483647', 'fails'],
  ['big > 1L', 'fails'],
  ['-count < 0', 'unknown'],
  ['rush = TRUE', true],
  ['region = FALSE', true],
  ['TRUE = rush', 'fails'],
  ['rush', false],
  ['count BETWEEN 5 AND 5', true],
  ['count BETWEEN 6 AND 7', false],
  ['count BETWEEN 3 AND 4', false],
  ['count NOT BETWEEN 6 AND 7', true],
  ['count BETWEEN absent AND 4', false],
  ['count BETWEEN absent AND 5', 'unknown'],
  ["count NOT IN ('5')", false],
  ["absent NOT IN ('5')", 'unknown'],
  ['absent IS NULL', true],
  ['constructor IS NULL AND __proto__ IS NULL', true],
  ["region CONTAINS 'u-w' AND region STARTSWITH 'eu' AND region ENDSWITH 'st'", true],
  ["region CONTAINS '%' OR region STARTSWITH 'st' OR region ENDSWITH 'eu'", false],
  ["region NOT STARTSWITH 'us'", true],
  ["region CONTAINS ''", false],
  ["absent NOT CONTAINS 'x'", false],
  ['NULL AND FALSE', false],
  ['NULL AND TRUE', 'unknown'],
  ['NULL OR TRUE', true],
  ['NULL OR FALSE', 'unknown'],
  ['TRUE OR TRUE AND FALSE', true],
  ['TRUE OR region > 1', true],
  ['region > 1 OR TRUE', 'fails'],
  ['NOT count = 4', false],
  ['count /* five */ = -- of course\n 5', true],
])('%j is %s', (expression, expected) => {
  expect(outcome(expression)).toBe(expected)
})

test.each([
  ['', /character 1: expected a property or a value but found the end\. Write/],
  ['a == 1', /character 4: expected a property or a value but found "="/],
  ['a != 1', /character 3: cannot read "!"\. Write <>/],
  ['a = "x"', /character 5: .* single quotes/],
  ["a = 'x", /character 5: .* Close the string/],
  ['a.b = 1', /character 2: .* property name/],
  ['a = \u009b', /character 5: cannot read "\\u009b"/],
  ['(a = 1', /character 7: .* Close the parenthesis at character 1/],
  ["a LIKE 'x%'", /character 3: .* no LIKE/],
  ['a + 1 > 2', /character 3: .* arithmetic/],
  ['a = NULL', /character 5: .* IS NULL/],
  ['a IS 1', /character 6: expected "NULL"/],
  ['a NOT NULL', /character 7: expected IN, BETWEEN/],
  ["a > 'x'", /character 5: only numbers/],
  ['1 < a < 3', /character 1: only numbers/],
  ['a IN (1)', /character 7: expected a string/],
  ["'x' IN ('x')", /character 1: IN tests only a property/],
  ['a BETWEEN 2 AND 1', /character 11: .* smaller one first/],
  ['a = 1 AND 2', /character 11: a value stands where a condition must/],
  ['TRUE = 1', /character 8: TRUE and FALSE/],
  ['a > 0.0', /character 5: .* decimal zero/],
  ['a > 1E309', /character 5: .* too large/],
  ['a > 9223372036854775808', /character 5: .* 64 bits/],
])('%j is refused', (expression, reason) => {
  expect(() => parseSql(expression)).toThrow(Malformed)
  expect(() => parseSql(expression)).toThrow(reason)
})

test.each([
  ['parentheses', (levels) => `${'('.repeat(levels)}TRUE${')'.repeat(levels)}`],
  ['NOTs', (levels) => `${'NOT '.repeat(levels)}TRUE`],
  ['chained comparisons', (levels) => `TRUE${' = TRUE'.repeat(levels)}`],
])('%s nest 100 deep and no deeper', (_, nest) => {
  expect(parseSql(nest(100))(message)).toBe(true)
  expect(() => parseSql(nest(101))).toThrow(/more than 100 levels/)
  expect(() => parseSql(nest(4000))).toThrow(/more than 100 levels/)
})

test('a flat filter may fill 32,768 characters and no more', () => {
  const longest = `${'count = 1 OR '.repeat(2500)}count = 5`.padEnd(32_768)
  expect(parseSql(longest)(message)).toBe(true)
  expect(() => parseSql(`${longest} `)).toThrow(/longer than 32768/)
})

test('nested BETWEENs evaluate their operand once', () => {
  let reads = 0
  const counting = { get: () => void reads++ }
  parseSql(`${'-('.repeat(10)}a${' BETWEEN 1 AND 2)'.repeat(10)} IS NULL`)(counting)
  expect(reads).toBe(1)
})

test('any text is either a filter or Malformed', () => {
  const word = fc.constantFrom(..."count region 1 .5 'x' ( ) , = <> < - NOT AND OR IN IS NULL BETWEEN ' /*".split(' '))
  const words = fc.array(fc.oneof({ arbitrary: word, weight: 9 }, fc.string({ unit: 'binary' })), { maxLength: 8 })
  const property = fc.property(words, (parts) => {
    let filter
    try {
      filter = parseSql(parts.join(' '))
    } catch (error) {
      expect(error).toBeInstanceOf(Malformed)
      expect(error.message).toMatch(/^Bad SQL92 filter at character \d+: [ -~]+\. [ -~]+$/)
      return
    }
    expect(filter(message)).toBeTypeOf('boolean')
  })
  fc.assert(property, { seed: 92, numRuns: 2000 })
})
