// Usage: node scripts/with-node.js COMMAND [ARG…]. Runs a command with the kit's Node and the project's tools on PATH.
import { execaSync } from 'execa'
import { toolEnvironment } from './tool-environment.js'

const [command = 'node', ...args] = process.argv.slice(2)
const { exitCode, shortMessage } = execaSync(command, args, { env: toolEnvironment(), stdio: 'inherit', reject: false })
if (exitCode === undefined) console.error(shortMessage)
process.exit(exitCode ?? 1)
