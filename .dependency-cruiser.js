// A package's source may import only from floors below its own. Tests may use any package.
const floors = [
  ['runtime'],
  ['protocol'],
  ['remoting', 'store'],
  ['server'],
  ['nameserver', 'broker', 'client'],
  ['control', 'gateway'],
  ['console'],
  ['cluster'],
  ['cli'],
  ['bench', 'conformance', 'jvm'],
]

// The same holds for the folders and top-level files inside these packages.
const folderFloors = {
  broker: [
    ['events.ts', 'identity.ts', 'requirement-file.ts', 'role.ts', 'filter'],
    ['broker-config.ts', 'clients', 'tables', 'users'],
    ['topics'],
    ['put', 'registration', 'replication'],
    ['faults'],
    ['groups', 'transaction'],
    ['delivery-faults'],
    ['delay', 'pop', 'pull', 'stats', 'history'],
    ['send', 'explain'],
    ['handlers', 'data-folder.ts'],
    ['wiring'],
    ['run.ts', 'control-links.ts'],
    ['runs.ts'],
    ['controls.ts'],
    ['controlled-broker.ts'],
    ['index.ts'],
  ],
  store: [['disk'], ['log'], ['index'], ['state'], ['repair'], ['replication'], ['store.ts'], ['index.ts']],
  client: [
    ['errors.ts', 'rocketmq-4.ts'],
    ['connect-options.ts'],
    ['routes', 'selection', 'transport'],
    ['admin', 'consumer', 'producer'],
    ['index.ts', 'internal.ts'],
  ],
}
const tests = ['\\.test\\.ts$', '^packages/[^/]+/test/']

/** Makes the rules for the entries of one folder: each has a floor, and imports only from itself or from lower floors. */
function pointDown(folder, floors) {
  const anyOf = (names) => `^${folder}/(${names.join('|')})(/|$)`
  const downwards = floors.flatMap((names, floor) =>
    names.map((name) => ({
      name: `${folder}/${name}-imports-downwards`,
      severity: 'error',
      from: { path: anyOf([name]), pathNot: tests },
      to: { path: `^${folder}/`, pathNot: anyOf([name, ...floors.slice(0, floor).flat()]) },
    })),
  )
  const hasFloor = {
    name: `${folder}-has-floors`,
    severity: 'error',
    from: { path: `^${folder}/`, pathNot: [anyOf(floors.flat()), ...tests] },
    to: {},
  }
  return [...downwards, hasFloor]
}

export default {
  forbidden: [
    ...pointDown('packages', floors),
    ...Object.entries(folderFloors).flatMap(([name, inside]) => pointDown(`packages/${name}/src`, inside)),
    {
      name: 'protocol-does-no-io',
      severity: 'error',
      from: { path: '^packages/protocol/', pathNot: tests },
      to: { path: '^(node:)?(fs|net|tls|http|dns|child_process)(/|$)' },
    },
    {
      name: 'store-opens-no-sockets',
      severity: 'error',
      from: { path: '^packages/store/', pathNot: tests },
      to: { path: '^(node:)?(net|tls|http)$' },
    },
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
    { name: 'resolvable', severity: 'error', from: {}, to: { couldNotResolve: true } },
  ],
  options: {
    doNotFollow: 'node_modules',
    // The consumer's files import the installed package, which is not in this tree.
    exclude: ['/\\.cache/', '/generated/', '/target/', '/test/install/consumer/'],
    tsConfig: { fileName: 'tsconfig.json' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'require', 'node', 'default'] },
  },
}
