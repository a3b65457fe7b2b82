// The tag and the keys travel as properties, but people give and read them apart from the rest.
import { Malformed, quote } from '../errors.ts'
import { Property, propertyProblem, type Properties } from './properties.ts'

export interface Labels {
  tag?: string | undefined
  keys?: readonly string[] | undefined
  properties?: Readonly<Record<string, string>> | undefined
}

/** Throws `Malformed` for whatever the wire could not carry. */
export function propertiesFromLabels({ tag, keys = [], properties }: Labels): Properties {
  const all: Properties = new Map(properties && Object.entries(properties))
  if (tag) all.set(Property.TAGS, tag)
  if (keys.length > 0) all.set(Property.KEYS, keys.join(' '))

  const badKey = keys.find((key) => key === '' || key.includes(' '))
  if (badKey !== undefined) {
    throw new Malformed(`The key ${quote(badKey)} is empty or has a space, which separates keys. Use one word a key.`)
  }
  for (const [name, value] of all) {
    const problem = propertyProblem(name, value)
    if (problem) throw new Malformed(problem)
  }
  return all
}

export function labelsFromProperties(all: Properties): {
  tag: string | undefined
  keys: string[]
  properties: Record<string, string>
} {
  return {
    tag: all.get(Property.TAGS),
    keys: (all.get(Property.KEYS) ?? '').split(' ').filter((key) => key !== ''),
    properties: Object.fromEntries([...all].filter(([name]) => name !== Property.TAGS && name !== Property.KEYS)),
  }
}
