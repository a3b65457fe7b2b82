import { expect, test } from 'vitest'
import { parseAddressList } from './address.ts'

test.each([
  ['a:1;b:2', ['a:1', 'b:2']],
  [' a:1 , b:2; ', ['a:1', 'b:2']],
  [
    ['a:1', 'a:1;[::1]:3'],
    ['a:1', '[::1]:3'],
  ],
  ['0:0:0:0:0:0:0:1:9876', ['[0:0:0:0:0:0:0:1]:9876']],
])('%j is a list of addresses', (list, addresses) => {
  expect(parseAddressList(list)).toEqual(addresses)
})

test.each(['', ';', 'localhost', 'a:0', 'a:65536', 'http://a:1', '::1', 'a b:1'])('%j is not', (list) => {
  expect(() => parseAddressList(list)).toThrow('127.0.0.1:9876')
})
