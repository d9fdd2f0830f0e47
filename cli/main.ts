import { resolveOwnName } from '../kit/runner/own-name.ts'
import { runCommand } from './exit.ts'
import { programFor } from './program.ts'

await runCommand(async () => {
  const args = process.argv.slice(2)
  const program = await programFor(args)
  // Only now, since a resolve hook slows down each import after it.
  resolveOwnName()
  await program.parseAsync(args, { from: 'user' })
})
