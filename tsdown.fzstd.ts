const COPY_LOOP = 'for (var i = 0; i < ll; ++i) {'
const CHECK = 'if (!(spl + ll <= buf.length && oubt + ml <= spl)) err(0);'

/**
 * fzstd does not check that a sequence fits in its block, so a few damaged bytes can keep it busy for many seconds.
 * This adds the check, to the bundle and in tests. A pnpm patch would be missed when npm builds from Git.
 */
export const checkedFzstd = {
  name: 'checked-fzstd',
  transform: {
    filter: { id: /node_modules[\\/]fzstd[\\/]/ },
    handler(code: string): string {
      if (code.split(COPY_LOOP).length !== 2) throw new Error('fzstd has changed. Fit tsdown.fzstd.ts to it.')
      return code.replace(COPY_LOOP, `${CHECK} ${COPY_LOOP}`)
    },
  },
}
