// What a row of the table in controls.ts is, and the types and schemas that are derived from rows.
import * as v from 'valibot'
import type { Schema } from '../wire/schema.ts'

/** One row of the table. `Call` is what the kit's method takes, and `Values` is the JSON that is sent. */
export interface Control<Name extends string = string, Call extends unknown[] = never, Values extends object = object> {
  /** The CLI command, the end of the HTTP path, and the `action` on the wire. */
  name: Name
  /** One line for the CLI's help and the OpenAPI summary. */
  help: string
  /** The CLI's positional arguments, in order. Over HTTP they are members of the body. */
  args: ParametersOf<Values>
  /** The CLI's flags. Over HTTP they are members of the body too. */
  options: ParametersOf<Values>
  /** Declares the kit method's parameters, and turns them into the values to send. */
  fromCall(...call: Call): Values
  /** How the console labels a broker while this fault is set. The default is `name`. */
  label?(values: Values): string
  /** What follows the broker's name in a sentence, if the label cannot. */
  phrase?(values: Values): string
}

export interface ControlParameter<Value = unknown> {
  /** Decides how the CLI reads the value from text. */
  kind: 'flag' | 'text' | 'number' | 'milliseconds' | 'response-code' | 'delay-list'
  help: string
  /** The word in the CLI's usage line. The default is the parameter's name. */
  placeholder?: string
  /** @internal */
  schema: Schema<Value>
}

export type ParametersOf<Values> = { [Name in keyof Values]?: ControlParameter<Values[Name]> }

export type ControlTable = Record<string, Control>

/** A use of one of a table's controls, as in `{ action: 'slow', ms: 600 }`. */
export type ControlRequest<Table extends ControlTable> = {
  [Method in keyof Table]: Flat<{ action: Table[Method]['name'] } & ReturnType<Table[Method]['fromCall']>>
}[keyof Table]

/** The test kit's methods for a table. Each resolves once its control is in effect. */
export type ControlMethods<Table extends ControlTable, Result = void> = {
  [Method in keyof Table]: (...call: Parameters<Table[Method]['fromCall']>) => Promise<Result>
}

type Flat<Members> = { [Name in keyof Members]: Members[Name] } & {}

/** A row as it is written. Its types are inferred from `name` and `fromCall` alone, and the rest must agree with them. */
type Row<Name extends string, Call extends unknown[], Values extends object> = {
  name: Name
  help: string
  fromCall?: (...call: Call) => Values
} & Partial<Pick<Control<Name, never, NoInfer<Values>>, 'args' | 'options' | 'label' | 'phrase'>>

export interface OwnRequest {
  code: number
  path: string
}

export function control<Name extends string, Call extends unknown[] = [], Values extends object = object>(
  row: Row<Name, Call, Values>,
): Control<Name, Call, Values> {
  // A row that has no `fromCall` takes nothing, so its `Values` are empty.
  return { args: {}, options: {}, fromCall: () => ({}) as Values, ...row }
}

export function clusterControl<Name extends string, Call extends unknown[] = [], Values extends object = object>(
  row: Row<Name, Call, Values> & OwnRequest,
): Control<Name, Call, Values> & OwnRequest {
  return { ...row, ...control(row) }
}

export function listParameters(parameters: object): [string, ControlParameter][] {
  return Object.entries(parameters as Record<string, ControlParameter>)
}

/** The schemas of all that a control takes, by name. Each carries its help text into the OpenAPI document. */
export function getParameterSchemas({ args, options }: Control): v.ObjectEntries {
  const parameters = listParameters({ ...args, ...options })
  return Object.fromEntries(parameters.map(([name, { schema, help }]) => [name, v.pipe(schema, v.description(help))]))
}

/** Accepts `{ action, ...values, ...members }` for any of the controls, and also any of `otherActions`. */
export function oneOf<Value>(
  controls: Control[],
  { members, otherActions = {} }: { members?: v.ObjectEntries; otherActions?: Record<string, v.ObjectEntries> } = {},
): Schema<Value> {
  const actions = controls.map((control) => [control.name, { ...getParameterSchemas(control), ...members }] as const)
  const variants = [...actions, ...Object.entries(otherActions)].map(([action, entries]) =>
    v.strictObject({ action: v.literal(action), ...entries }),
  )
  // The type and the schema come from the same rows, but the compiler cannot follow that through `map`.
  return v.variant('action', variants) as v.GenericSchema as Schema<Value>
}
