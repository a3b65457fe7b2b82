import { execFileSync } from 'node:child_process'
import { join } from 'node:path'

// Tests that start processes run what users run: the bundle. Packing adds the types that this leaves out.
export default function buildBundle() {
  execFileSync(process.execPath, [join(import.meta.dirname, '../../../build.js'), '--no-types'], { stdio: 'inherit' })
}
