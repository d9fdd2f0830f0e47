import { existsSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { Child } from '../../../kit/process/child.ts'
import { until } from '../../../kit/process/deadline.ts'
import { fromPs } from '../../../kit/process/process-table.ts'
import { killOwned } from '../../../kit/process/sweep.ts'
import { tempFolder } from '../../../kit/process/temp.ts'
import { isAlive } from '../../support/processes.ts'

/** A program that starts a detached child, prints that child's id, and then ends or stays. */
function parentOfStray(folder, owner, { env, stays }) {
  const script = `
    const options = { detached: true, stdio: 'ignore', cwd: '/', env: ${env} }
    const child = require('node:child_process').spawn('/bin/sleep', ['120'], options)
    console.log(child.pid)
    ${stays ? '' : 'child.unref()'}`
  const command = { command: process.execPath, args: ['-e', script], cwd: folder.path, env: folder.ownerEnv(owner) }
  return new Child(command, { label: 'parent', timeoutMs: 60_000 })
}
const strayOf = async (child) => Number(await child.prints(/\d+/))
const ends = (pid) => until(`process ${pid} to end`, () => !isAlive(pid), 10_000)

test.skipIf(!existsSync('/usr/bin/prlimit'))(
  "a detached child with a cleared environment is found after its parent's end, and no one else's is touched",
  async () => {
    const folder = tempFolder('strays')
    const neighbour = await strayOf(parentOfStray(folder, 'two', { env: '{}', stays: true }))
    const { stdout, strays } = await parentOfStray(folder, 'one', { env: '{}' }).exited()
    expect(strays).toEqual(['/bin/sleep 120'])
    await ends(Number(stdout))
    expect(isAlive(neighbour)).toBe(true)
    folder.remove()
    await ends(neighbour)
  },
)

test('a program that is missing fails to start', async () => {
  const folder = tempFolder('missing')
  const command = { command: 'no-such-program', args: [], cwd: folder.path, env: folder.ownerEnv('one') }
  await expect(new Child(command, { label: 'it', timeoutMs: 60_000 }).exited()).rejects.toThrow('could not start')
  folder.remove()
})

describe.skipIf(process.platform === 'win32')('without /proc', () => {
  test("ps finds an owner's processes and their descendants, in a folder of any name", async () => {
    const folder = tempFolder('my 项目')
    const ours = await strayOf(parentOfStray(folder, 'process-1', { env: '{}', stays: true }))
    const other = await strayOf(parentOfStray(folder, 'process-10', { env: 'process.env', stays: true }))
    const marked = (name) => fromPs(folder.ownerEnv(name).KIT_OWNER).filter(({ isMarked }) => isMarked)
    expect([marked('process-1').length, marked('process-10').length, marked('').length]).toEqual([1, 2, 3])

    expect(killOwned(folder.ownerEnv('process-1').KIT_OWNER, fromPs)).toEqual(
      expect.arrayContaining([expect.stringContaining(process.execPath), '/bin/sleep 120']),
    )
    await ends(ours)
    expect(isAlive(other)).toBe(true)
    folder.remove()
  })
})
