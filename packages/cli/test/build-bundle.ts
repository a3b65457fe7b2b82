import { build } from 'tsdown'

// Tests that start processes run what users run: the bundle.
export default async function buildBundle() {
  await build({ dts: false, logLevel: 'error' })
}
