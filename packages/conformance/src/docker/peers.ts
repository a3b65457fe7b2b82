import { buildGoForContainers, buildJava } from '../peers/build.ts'
import { VERSIONS } from '../peers/versions.ts'
import { runJavaExample } from './manual.ts'

/** Downloads and builds all that the Docker tests take from Maven and Go. After it, they need neither registry. */
export async function buildPeers(): Promise<void> {
  await buildJava(VERSIONS.java5, 'client')
  await buildGoForContainers()
  // Surefire fetches its JUnit runner only when it runs, so it is run, on a tag that no test has.
  await runJavaExample(['-Dgroups=nothing'])
}
