import { execa } from 'execa'

/** Runs a shell script with a disk of `size` on `folder`, which only that script sees. `words` are its arguments. */
export function onSmallDisk(folder, size, script, words = [], options = {}) {
  const mounted = `mount -t tmpfs -o size=${size} disk "$DISK" && ${script}`
  const env = { DISK: folder, ...options.env }
  return execa('unshare', ['-rm', 'sh', '-c', mounted, 'sh', ...words], { ...options, env, reject: false })
}

export const canMount = !(await onSmallDisk(import.meta.dirname, '1m', 'true')).failed
