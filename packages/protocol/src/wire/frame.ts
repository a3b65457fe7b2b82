import { Malformed } from '../errors.ts'
import { FRAME_BYTES_MAX } from '../limits.ts'
import { ReadCursor, WriteCursor } from './cursor.ts'
import { isObject } from './schema.ts'

/** What a request or a reply says, apart from how it travels. */
export interface Payload {
  /** The request code, or in a reply the response code. */
  code: number
  remark?: string | undefined
  fields: Map<string, string>
  body: Buffer
}

/** On the wire: i32 length of the rest, u8 header encoding, u24 header length, header, body. */
export interface Frame extends Payload {
  encoding: HeaderEncoding
  /** The sender's, in a frame that was read. */
  language?: string | undefined
  version: number
  /** The request's id, which its reply repeats. */
  opaque: number
  flag: number
}

export type HeaderEncoding = 'json' | 'binary'

export const FrameFlag = { REQUEST: 0, RESPONSE: 1, ONEWAY: 2 } as const
/** RocketMQ 4.9.8 in its own numbering. Peers decide by it which features to use. */
export const PROTOCOL_VERSION = 409
export const NO_BYTES = Buffer.alloc(0)

const PREFIX_BYTES = 8
const ENCODINGS = ['json', 'binary'] as const
/** By the number that a binary header gives. */
const LANGUAGES = 'JAVA CPP DOTNET PYTHON DELPHI ERLANG RUBY OTHER HTTP GO PHP OMS RUST NODE_JS'.split(' ')
const LANGUAGE = { name: 'OTHER', id: 7 }
/** Code, language, version, opaque, flag, and the lengths of the remark and of the fields. */
const BINARY_FIXED_BYTES = 21

export function encodeFrame(frame: Frame): Buffer {
  const json = frame.encoding === 'json' ? Buffer.from(jsonHeader(frame)) : undefined
  const headerBytes = json?.length ?? binaryHeaderBytes(frame)
  const frameBytes = PREFIX_BYTES + headerBytes + frame.body.length
  if (frameBytes > FRAME_BYTES_MAX) throw tooLarge(frameBytes)

  const bytes = Buffer.allocUnsafe(frameBytes)
  const out = new WriteCursor(bytes).i32(frameBytes - 4).i32((ENCODINGS.indexOf(frame.encoding) << 24) | headerBytes)
  if (json) out.bytes(json)
  else writeBinaryHeader(out, frame, PREFIX_BYTES + headerBytes)
  out.bytes(frame.body)
  return bytes
}

/** Takes one whole frame, length included. The body is a view into `bytes`. */
export function decodeFrame(bytes: Buffer): Frame {
  const input = new ReadCursor(bytes, 'the frame')
  input.i32()
  const mark = input.i32()
  const encoding = ENCODINGS[mark >>> 24]
  if (!encoding) throw new Malformed(`the frame has header encoding ${mark >>> 24}; 0 (JSON) and 1 (binary) exist`)
  const header = input.bytes(mark & 0xffffff)
  const body = input.bytes(input.remaining)
  return encoding === 'json' ? readJsonHeader(header, body) : readBinaryHeader(header, body)
}

/** The size of the frame that starts at `at`, of which four bytes must be there. */
export function frameBytesAt(bytes: Buffer, at: number): number {
  const frameBytes = 4 + bytes.readUInt32BE(at)
  if (frameBytes > FRAME_BYTES_MAX) throw tooLarge(frameBytes)
  return frameBytes
}

function tooLarge(frameBytes: number): Malformed {
  return new Malformed(`the frame has ${frameBytes} bytes; the limit is ${FRAME_BYTES_MAX}`)
}

function jsonHeader({ code, version, opaque, flag, remark, fields }: Frame): string {
  const extFields = Object.fromEntries(fields)
  return JSON.stringify({ code, language: LANGUAGE.name, version, opaque, flag, remark, extFields })
}

function readJsonHeader(bytes: Buffer, body: Buffer): Frame {
  let header: unknown
  try {
    header = JSON.parse(bytes.toString())
  } catch (cause) {
    throw new Malformed('the frame header is not JSON', { cause })
  }
  if (!isObject(header)) throw new Malformed('the frame header is not a JSON object')

  const fields = new Map<string, string>()
  for (const [name, value] of Object.entries(isObject(header.extFields) ? header.extFields : {})) {
    // Values should be strings, but Java's parser takes bare numbers and booleans, and some clients count on it.
    if (value !== null) fields.set(name, typeof value === 'string' ? value : JSON.stringify(value))
  }
  return {
    encoding: 'json',
    code: headerInteger(header, 'code'),
    language: LANGUAGES.find((name) => name === header.language),
    version: headerInteger(header, 'version'),
    opaque: headerInteger(header, 'opaque'),
    flag: headerInteger(header, 'flag'),
    remark: typeof header.remark === 'string' && header.remark !== '' ? header.remark : undefined,
    fields,
    body,
  }
}

function headerInteger(header: Record<string, unknown>, name: string): number {
  const value = header[name] ?? 0
  if (typeof value !== 'number' || value !== (value | 0)) {
    throw new Malformed(`"${name}" in the frame header is not a 32-bit integer`)
  }
  return value
}

function binaryHeaderBytes({ remark = '', fields }: Frame): number {
  let bytes = BINARY_FIXED_BYTES + Buffer.byteLength(remark)
  for (const [name, value] of fields) bytes += 6 + Buffer.byteLength(name) + Buffer.byteLength(value)
  return bytes
}

function writeBinaryHeader(out: WriteCursor, frame: Frame, headerEnd: number): void {
  out.i16(frame.code).u8(LANGUAGE.id).i16(frame.version).i32(frame.opaque).i32(frame.flag)
  out.text(4, frame.remark ?? '')
  out.i32(headerEnd - out.at - 4)
  for (const [name, value] of frame.fields) out.text(2, name).text(4, value)
}

function readBinaryHeader(bytes: Buffer, body: Buffer): Frame {
  const input = new ReadCursor(bytes, 'the frame header')
  const code = input.i16()
  const language = LANGUAGES[input.u8()]
  const version = input.i16()
  const opaque = input.i32()
  const flag = input.i32()
  const remark = input.text(input.i32()) || undefined

  const fields = new Map<string, string>()
  const pairs = new ReadCursor(input.bytes(input.i32()), 'the list of header fields')
  while (pairs.remaining > 0) fields.set(pairs.text(pairs.i16()), pairs.text(pairs.i32()))
  return { encoding: 'binary', code, language, version, opaque, flag, remark, fields, body }
}
