import { copyFileSync } from 'node:fs'
import { join } from 'node:path'
import ts from 'typescript'
import { expect, inject, test } from 'vitest'

const { fromTarball, fromGit } = inject('installed')

const STRICT = { strict: true, exactOptionalPropertyTypes: true, esModuleInterop: true, skipLibCheck: false }

/** In the given files and in our declarations. What a peer's own get wrong is not ours to mend. */
function errorsOf(folder, module, moduleResolution, names) {
  const settings = { ...STRICT, module, moduleResolution, target: 'es2022', lib: ['es2022'], types: [] }
  const { options } = ts.convertCompilerOptionsFromJson(settings, folder)
  const host = { ...ts.createCompilerHost(options), getCurrentDirectory: () => folder }
  const program = ts.createProgram(
    names.map((name) => join(folder, 'types', name)),
    options,
    host,
  )
  const ours = program.getSourceFiles().filter(({ fileName }) => !/node_modules\/(?!skiffmq\/)/.test(fileName))
  expect(ours.filter(({ fileName }) => /dist\/(index|testing|testcontainers|vitest)\.d\./.test(fileName))).toHaveLength(
    4,
  )
  const found = ours.flatMap((file) => [
    ...program.getSyntacticDiagnostics(file),
    ...program.getSemanticDiagnostics(file),
  ])
  return ts.formatDiagnostics([...program.getOptionsDiagnostics(), ...found], host)
}

// The files hold wrong calls too, each marked as one that must not compile.
test.each([
  ['node16', 'the tarball', 'node16', fromTarball],
  ['node10', 'the tarball', 'commonjs', fromTarball],
  ['bundler', 'git', 'preserve', fromGit],
])('under %s resolution, a strict program compiles against %s', (resolution, _, module, folder) => {
  copyFileSync(join(folder, 'types/kit.ts'), join(folder, 'types/required.cts'))
  expect(errorsOf(folder, module, resolution, ['kit.ts', 'required.cts', 'fixture.ts'])).toBe('')
})
