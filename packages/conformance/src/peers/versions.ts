/** The releases that we test against. The Go client's is pinned in go.mod, and repeated here for labels. */
export const VERSIONS = { java4: '4.9.8', java5: '5.5.0', go: '2.1.2', apache: '5.5.0' } as const
