import { expect, test } from 'vitest'
import { timeFrom } from './flags.ts'

test.each([
  ['2028-02-29', '2028-02-29T00:00:00.000Z'],
  ['2030-03-01T00:30+02:00', '2030-02-28T22:30:00.000Z'],
  ['1900000000000', '2030-03-17T17:46:40.000Z'],
  ['2030-02-29', undefined],
  ['2030-04-31T09:00Z', undefined],
  ['2030-13-01', undefined],
  ['May', undefined],
])('the time %s is %s', (text, expected) => {
  expect(timeFrom(text)?.toISOString()).toBe(expected)
})
