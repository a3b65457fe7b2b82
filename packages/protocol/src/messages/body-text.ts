import { isUtf8 } from 'node:buffer'
import { Malformed } from '../errors.ts'

/** How a body is written in JSON. It is always stated, never guessed. */
export type BodyEncoding = 'utf8' | 'base64'

/** Text stays readable. Anything else becomes base64 even where text was asked for, so that no byte is lost. */
export function bodyToText(body: Buffer, wanted: BodyEncoding = 'utf8'): { body: string; encoding: BodyEncoding } {
  const encoding = wanted === 'utf8' && isUtf8(body) ? 'utf8' : 'base64'
  return { body: body.toString(encoding), encoding }
}

export function bodyFromText(text: string, encoding: BodyEncoding): Buffer {
  const body = Buffer.from(text, encoding)
  if (encoding === 'utf8') return body
  // Node skips what it cannot decode, which would store other bytes than the sender meant.
  const digits = text.replace(/\s/g, '').replace(/={1,2}$/, '')
  if (/[^\w+/-]/.test(digits) || digits.length % 4 === 1) {
    throw new Malformed('The body is not base64. Encode it, or set "encoding" to "utf8".')
  }
  return body
}
