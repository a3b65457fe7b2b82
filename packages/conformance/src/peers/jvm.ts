import type { Command } from './peer-process.ts'

export interface JvmOptions {
  classPath: string
  home: string
  heapMiB: number
  properties?: Record<string, string>
}

/** A JVM that is tuned for a short life, and writes only under `home`. */
export function jvm({ classPath, home, heapMiB, properties }: JvmOptions, mainAndArgs: string[]): Command {
  const allProperties = { 'user.home': home, 'java.io.tmpdir': home, 'rocketmq.home.dir': home, ...properties }
  return {
    program: 'java',
    args: [
      `-Xmx${heapMiB}m`,
      '-XX:+UseSerialGC',
      '-XX:TieredStopAtLevel=1',
      '-XX:-UsePerfData', // Its file ignores java.io.tmpdir, and would outlive a killed JVM.
      '--add-opens=java.base/java.nio=ALL-UNNAMED',
      '--add-opens=java.base/sun.nio.ch=ALL-UNNAMED',
      '--add-opens=java.base/jdk.internal.ref=ALL-UNNAMED',
      ...Object.entries(allProperties).map(([name, value]) => `-D${name}=${value}`),
      ...['-cp', classPath],
      ...mainAndArgs,
    ],
  }
}
