// The fields of a binary header: for each an i16 length, its name, an i32 length and its value.
import { textBytes, type ReadCursor } from './cursor.ts'

/** More than any command has. */
const REMEMBERED_MAX = 32

interface Piece {
  name: string
  value: string
  /** A character for each byte. */
  head: string
  whole: string
}

/** By code, then by position. Most fields of a send are those of the last, and coding them took a fifth of its time. */
const lastPieces = new Map<number, Piece[]>()

/** Gives a character for each byte, to be written as latin1. */
export function encodeBinaryFields(code: number, fields: ReadonlyMap<string, string>): string {
  const pieces = lastPieces.get(code) ?? []
  if (pieces.length === 0 && lastPieces.size < 256) lastPieces.set(code, pieces)
  let encoded = ''
  let index = 0
  fields.forEach((value, name) => {
    let piece = pieces[index]
    if (piece?.name !== name) {
      const head = withLength(name, 2)
      piece = { name, value, head, whole: head + withLength(value, 4) }
      if (index < REMEMBERED_MAX) pieces[index] = piece
    } else if (piece.value !== value) {
      piece.value = value
      piece.whole = piece.head + withLength(value, 4)
    }
    encoded += piece.whole
    index++
  })
  return encoded
}

export function readBinaryFields(input: ReadCursor): Map<string, string> {
  const fields = new Map<string, string>()
  while (input.remaining > 0) fields.set(input.word(input.i16()), input.word(input.i32()))
  return fields
}

function withLength(text: string, lengthBytes: 2 | 4): string {
  const length = textBytes(text)
  const bytes = length === text.length ? text : Buffer.from(text).toString('latin1')
  const low = String.fromCharCode((length >> 8) & 0xff, length & 0xff)
  return (lengthBytes === 2 ? low : String.fromCharCode(length >> 24, (length >> 16) & 0xff) + low) + bytes
}
