// Run as a program. No handler runs on SIGKILL, but the system closes the kit's end of this stdin.
import { clearRoot } from './sweep.ts'

const [, , root] = process.argv
if (root) process.stdin.resume().once('close', () => clearRoot(root))
