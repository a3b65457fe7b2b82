packages:
  - packages/*
# Lets any script run in a fresh clone, with no install step before it.
verifyDepsBeforeRun: install
ignoredBuiltDependencies:
  - esbuild
  - '@parcel/watcher'
  - cpu-features
  - protobufjs
  - ssh2
